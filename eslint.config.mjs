import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder of `src/` may import from the others. `docs/architecture.md` says why. */
const MAY_IMPORT = {
  model: [],
  formats: ['model'],
  sources: ['model'],
  analysis: ['model'],
  engine: ['model', 'formats', 'sources', 'analysis'],
  record: ['model', 'formats', 'sources'],
  protocol: [],
  server: ['engine', 'protocol'],
  debug: ['record', 'protocol'],
  extension: ['protocol'],
  webview: ['protocol'],
  cli: ['engine', 'record', 'protocol'],
  api: ['engine', 'record'],
};
const WITHOUT_IO = ['model', 'analysis', 'protocol', 'webview'];

function importDirection(folder, allowed) {
  const forbidden = Object.keys(MAY_IMPORT).filter(
    (other) => other !== folder && !allowed.includes(other),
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
