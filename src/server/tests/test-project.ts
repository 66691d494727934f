/** Which runner a test file belongs to, and in which folder that is started. */
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { TestRunner } from '../../protocol/tests';

export interface TestProject {
  runner: TestRunner;
  folder: string;
}

const texts = v.fallback(v.record(v.string(), v.fallback(v.string(), '')), {});
const manifestSchema = v.looseObject({
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
});

interface Folder {
  path: string;
  files: string[];
  manifest: v.InferOutput<typeof manifestSchema> | undefined;
}

const SIGNS: Record<TestRunner, { command: RegExp; settingsFile?: RegExp }> = {
  vitest: { command: /\bvitest\b/, settingsFile: /^vitest\.(config|workspace)\.\w+$/ },
  jest: { command: /\bjest\b/, settingsFile: /^jest\.config\.\w+$/ },
  mocha: { command: /\b_?mocha\b/, settingsFile: /^\.mocharc\.\w+$/ },
  'node:test': { command: /\s--test(\s|$)/ },
};
const WITH_GLOBALS: TestRunner[] = ['vitest', 'jest', 'mocha'];

/**
 * The nearest folder that sets a runner up, by a script or a settings file. In a monorepo that is
 * the package if it runs its own tests, and the root if that runs everyone's.
 */
export async function findTestProject(
  file: string,
  imported: TestRunner | undefined,
): Promise<TestProject | undefined> {
  const folders = await foldersAbove(file);
  const candidates = imported ? [imported] : WITH_GLOBALS;
  for (const folder of folders) {
    const runner = runnerSetUpIn(folder, candidates);
    if (runner) {
      return { runner, folder: folder.path };
    }
  }
  const packages = folders.filter(({ manifest }) => manifest);
  const runner = imported ?? packages.flatMap(installedRunners).at(0);
  return runner && { runner, folder: packages.at(0)?.path ?? dirname(file) };
}

function runnerSetUpIn({ files, manifest }: Folder, runners: TestRunner[]): TestRunner | undefined {
  const scripts = manifest?.scripts ?? {};
  const hasSettings = (runner: TestRunner): boolean =>
    files.some((name) => SIGNS[runner].settingsFile?.test(name)) ||
    manifest?.[runner] !== undefined;
  const isIn = (command: string | undefined) => (runner: TestRunner) =>
    SIGNS[runner].command.test(command ?? '');
  return (
    runners.find(isIn(scripts.test)) ??
    runners.find(hasSettings) ??
    runners.find(isIn(Object.values(scripts).join('\n')))
  );
}

function installedRunners({ manifest }: Folder): TestRunner[] {
  const installed = { ...manifest?.dependencies, ...manifest?.devDependencies };
  return WITH_GLOBALS.filter((runner) => runner in installed);
}

/** The nearest first, up to the root of the repository. */
async function foldersAbove(file: string): Promise<Folder[]> {
  const folders: Folder[] = [];
  for (let path = dirname(file); ; path = dirname(path)) {
    const files: string[] = await readdir(path).catch(() => []);
    const manifest = files.includes('package.json') ? await readPackageJson(path) : undefined;
    folders.push({ path, files, manifest });
    if (files.includes('.git') || dirname(path) === path) {
      return folders;
    }
  }
}

async function readPackageJson(folder: string): Promise<Folder['manifest']> {
  try {
    const text = new TextDecoder().decode(await readFile(join(folder, 'package.json')));
    return v.parse(manifestSchema, JSON.parse(text));
  } catch {
    return v.parse(manifestSchema, {}); // The runner will say what is wrong with it.
  }
}
