import { basename, delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import type { LaunchAttributes } from '../protocol/debug';
import type { Invocation } from '../record/collector';
import { checkStartable, isNodeExecutable } from '../record/start-checks';
import { needsTranspiler, transpilerFlags } from './transpiler';

/** The command that a launch configuration stands for. Throws if it cannot be started. */
export async function invocationOf(attributes: LaunchAttributes): Promise<Invocation> {
  const { program, script, args = [], runtimeArgs = [] } = attributes;
  const cwd = resolve(attributes.cwd ?? '.');
  const runtime = await findRuntime(attributes.runtimeExecutable || 'node', cwd);
  const env = environmentOf(attributes, runtime);
  await checkStartable({ command: [runtime], cwd, env });

  if (script) {
    const manager = isNodeExecutable(runtime) ? 'npm' : runtime;
    // Only npm takes the words after the script's name for itself.
    const separator = args.length > 0 && basename(manager).startsWith('npm') ? ['--'] : [];
    const invocation = { command: [manager, 'run', script, ...separator, ...args], cwd, env };
    await checkStartable(invocation);
    return invocation;
  }
  if (!program) {
    return { command: [runtime, ...runtimeArgs, ...args], cwd, env };
  }
  const path = resolve(cwd, program);
  const flags =
    isNodeExecutable(runtime) && needsTranspiler(path, runtimeArgs, env)
      ? await transpilerFlags(path, { command: [runtime], cwd, env })
      : [];
  return { command: [runtime, ...runtimeArgs, ...flags, path, ...args], cwd, env };
}

/** As in an npm script, a bare name such as `tsx` can be one of the project's own tools. */
async function findRuntime(name: string, cwd: string): Promise<string> {
  if (basename(name) !== name) {
    return resolve(cwd, name);
  }
  return (await which(join(cwd, 'node_modules', '.bin', name), { nothrow: true })) ?? name;
}

function environmentOf(
  { env: changes, port }: LaunchAttributes,
  runtime: string,
): NodeJS.ProcessEnv {
  const env = { ...process.env };
  // That is how the editor's own executable runs this process. The program never asked for it.
  delete env.ELECTRON_RUN_AS_NODE;
  for (const [name, value] of Object.entries(changes ?? {})) {
    if (value === null) {
      delete env[spellingIn(env, name)];
    } else {
      env[spellingIn(env, name)] = value;
    }
  }
  if (port !== undefined) {
    env.PORT = String(port);
  }
  if (isNodeExecutable(runtime) && basename(runtime) !== runtime) {
    // npm, and any `node` that the program starts, should be the chosen Node too.
    const name = spellingIn(env, 'PATH');
    env[name] = [dirname(runtime), env[name]].filter(Boolean).join(delimiter);
  }
  return env;
}

/** Windows takes `Path` and `PATH` for one variable, but a copy of its environment does not. */
function spellingIn(env: NodeJS.ProcessEnv, name: string): string {
  const isSame = (other: string): boolean => other.toUpperCase() === name.toUpperCase();
  return process.platform === 'win32' ? (Object.keys(env).find(isSame) ?? name) : name;
}
