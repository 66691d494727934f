import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, scratchFolder, WORKLOADS } from '../../support/cli';

export const QUARTER_LINE = 14;
export const THREE_QUARTERS_LINE = 17;

export function tool(path: string) {
  return join(ROOT, 'node_modules', path);
}

/** A project with `src/work.ts`, a `src/main.ts` that runs it, and the given files. */
export function typeScriptProject(files: Record<string, string> = {}) {
  const folder = join(scratchFolder(), 'my project');
  const compilerOptions = {
    target: 'es2022',
    module: 'commonjs',
    rootDir: 'src',
    sourceMap: true,
    isolatedModules: true,
    types: [],
  };
  const all = {
    'package.json': '{ "name": "demo" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
    'src/main.ts': "import { runJobs } from './work';\n\nrunJobs();\n",
    ...files,
  };
  for (const [name, text] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  copyFileSync(join(WORKLOADS, 'typescript', 'work.ts'), join(folder, 'src', 'work.ts'));
  symlinkSync(tool(''), join(folder, 'node_modules'), 'junction');
  return folder;
}
