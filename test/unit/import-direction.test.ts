import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, it } from 'vitest';
import { ROOT } from '../support/cli';

const eslint = new ESLint({
  cwd: ROOT,
  overrideConfig: typescript.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => ruleId.includes('no-restricted-'),
});

it.each([
  ['src/model/a.ts', "import { x } from '../formats/x';", false],
  ['src/analysis/trees/a.ts', "import { x } from '../../sources/x';", false],
  ['src/analysis/a.ts', "import { x } from 'node:fs';", false],
  ['src/extension/heat/a.ts', "import { x } from '../../engine/engine';", false],
  ['src/server/a.ts', "import { x } from 'vscode';", false],
  ['src/protocol/a.ts', "import { x } from '../engine/engine';", false],
  ['src/protocol/a.ts', "import type { X } from '../engine/engine';", true],
  ['src/cli/a.ts', "await import('../formats/x');", false],
  ['src/cli/a.ts', "await import('../record/x');", true],
  ['src/engine/a.ts', "import { x } from '../analysis/x';", true],
])('in %s, `%s` is allowed: %s', async (filePath, code, allowed) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  const expected = allowed ? [] : [expect.stringContaining('no-restricted-')];
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(expected);
});
