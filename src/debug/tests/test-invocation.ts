import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import type { TestChoice, TestRunner } from '../../protocol/tests';
import { withFirstOnPath } from '../../record/command/environment';
import { checkStartable } from '../../record/command/start-checks';
import type { Invocation } from '../../record/launchers/launcher';
import { needsTranspiler, transpilerFlags } from '../transpiler';
import { ORDER_VARIABLE, type HookOrder } from './hooks/hook-order';
import { runnerArguments } from './runner-arguments';
import { scriptSettings } from './script-settings';

const HOOKS: Record<TestRunner, string> = {
  'node:test': 'node-test-preload.js',
  vitest: 'vitest-preload.js',
  jest: 'jest-preload.js',
  mocha: 'mocha-preload.js',
};

const texts = v.fallback(v.record(v.string(), v.fallback(v.string(), '')), {});
const manifestSchema = v.object({
  scripts: texts,
  bin: v.fallback(v.union([v.string(), v.record(v.string(), v.string())]), {}),
});

/** `node` is Node with the user's flags, in the runner's folder. Throws if the test cannot be run. */
export function testInvocation(
  node: Invocation,
  path: string,
  choice: TestChoice,
  marksFile: string,
): Invocation {
  if (!existsSync(path)) {
    throw new Error(`The test file ${path} is gone; profile the test from where it is now.`);
  }
  // Runners know files by their real paths.
  const [file, cwd] = [realpathSync(path), realpathSync(node.cwd)];
  const { runner } = choice;
  const fromCwd = relative(cwd, file).replaceAll(sep, '/');
  const settings = scriptSettings(runner, readPackageJson(cwd).scripts, fromCwd, node.env);
  const runnerScript = runner === 'node:test' ? '' : findRunner(runner, [cwd, dirname(file)]);
  const order: HookOrder = { choice, file, runnerScript, marksFile };
  const variables = { ...settings.variables, [ORDER_VARIABLE]: JSON.stringify(order) };
  const env = withProjectTools({ ...node.env, ...variables }, cwd);

  const [executable, ...ownFlags] = node.command;
  const flags = [...ownFlags, ...settings.nodeFlags];
  // The other runners transpile as their settings say.
  if (runner === 'node:test' && needsTranspiler(file, flags, env)) {
    flags.push(...transpilerFlags(file, executable, { cwd, env }));
  }
  const files = { test: file, runner: runnerScript, hook: join(__dirname, HOOKS[runner]) };
  const args = runnerArguments(choice, files, settings.runnerOptions);
  const invocation = { command: [...settings.wrapper, executable, ...flags, ...args], cwd, env };
  checkStartable(invocation);
  return invocation;
}

function findRunner(runner: TestRunner, folders: string[]): string {
  for (const folder of folders) {
    const places = createRequire(join(folder, 'package.json')).resolve.paths(runner) ?? [];
    for (const installed of places.map((place) => join(place, runner))) {
      const { bin } = readPackageJson(installed);
      const script = typeof bin === 'string' ? bin : (bin[runner] as string | undefined);
      if (script) {
        return realpathSync(join(installed, script));
      }
    }
  }
  throw new Error(
    `${runner} is not installed for ${basename(folders[0])}; install the project's dependencies.`,
  );
}

/** As in an npm script. */
function withProjectTools(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const parent = dirname(folder);
  const outer = parent === folder ? env : withProjectTools(env, parent);
  const tools = join(folder, 'node_modules', '.bin');
  return existsSync(tools) ? withFirstOnPath(outer, tools) : outer;
}

function readPackageJson(folder: string): v.InferOutput<typeof manifestSchema> {
  try {
    const text = new TextDecoder().decode(readFileSync(join(folder, 'package.json')));
    return v.parse(manifestSchema, JSON.parse(text));
  } catch {
    return { scripts: {}, bin: {} };
  }
}
