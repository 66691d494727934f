import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder of `src/` may import from the others. `docs/architecture.md` says why. */
const MAY_IMPORT = {
  catalog: [],
  model: [],
  formats: ['model'],
  sources: ['model'],
  analysis: ['model'],
  engine: ['model', 'formats', 'sources', 'analysis'],
  record: ['model', 'formats', 'sources'],
  against: ['model', 'formats', 'sources', 'engine', 'record'],
  protocol: [],
  presentation: ['protocol'],
  server: ['engine', 'protocol', 'presentation'],
  debug: ['record', 'against', 'protocol'],
  extension: ['protocol', 'presentation'],
  webview: ['protocol', 'presentation'],
  cli: ['engine', 'record', 'against', 'protocol', 'presentation'],
  api: ['engine', 'record'],
};
const WITHOUT_IO = ['catalog', 'model', 'analysis', 'protocol', 'presentation', 'webview'];

function importDirection(folder, allowed) {
  // Every folder may import the catalog.
  const forbidden = Object.keys(MAY_IMPORT).filter(
    (other) => other !== folder && other !== 'catalog' && !allowed.includes(other),
  );
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `${folder}/ may import ${allowed.join(', ') || 'no other folder'}.`,
      // The protocol names the engine's types, so that no one mirrors them by hand.
      allowTypeImports: folder === 'protocol',
    },
  ];
  if (folder !== 'extension') {
    patterns.push({ regex: '^vscode$', message: 'Only extension/ knows the editor.' });
  }
  if (WITHOUT_IO.includes(folder)) {
    patterns.push({ regex: '^node:', message: `${folder}/ does no I/O.` });
  }
  // The rule for imports does not see `import()`. A selector's pattern cannot hold a slash.
  const onDemand = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2F')}/]`,
    message,
  }));
  return {
    files: [`src/${folder}/**`],
    ignores: ['**/*.{css,cc,h,json}'],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-syntax': ['error', ...onDemand],
    },
  };
}

export default defineConfig(
  globalIgnores(['dist', '.vscode-test', 'test-results']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{test,examples}/**/*.{ts,tsx,mts,cts}'],
    extends: [typescript.configs.recommended],
  },
  {
    files: ['{src,scripts}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      curly: 'error',
      eqeqeq: 'error',
      'no-nested-ternary': 'error',
    },
  },
  Object.entries(MAY_IMPORT).map(([folder, allowed]) => importDirection(folder, allowed)),
);
