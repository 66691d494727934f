import { basename, dirname, join, resolve } from 'node:path';
import type { LaunchAttributes } from '../protocol/debug';
import type { Invocation } from '../record/launchers/launcher';
import { spellingIn, withFirstOnPath } from '../record/command/environment';
import { findProgram, isNodeExecutable } from '../record/command/find-program';
import { checkStartable } from '../record/command/start-checks';
import { checkNodeIsThere } from './missing-node';
import { restoreEnvironment } from './terminal-command';
import { needsTranspiler, transpilerFlags } from './transpiler';

/** The command that a launch configuration stands for. Throws if it cannot be started. */
export function invocationOf(attributes: LaunchAttributes): Invocation {
  const { program, script, args = [], runtimeArgs = [] } = attributes;
  const cwd = resolve(attributes.cwd ?? '.');
  const runtime = findRuntime(attributes.runtimeExecutable || 'node', cwd);
  const env = environmentOf(attributes, runtime);
  checkNodeIsThere(runtime, { cwd, env });
  checkStartable({ command: [runtime], cwd, env });

  if (script) {
    const manager = isNodeExecutable(runtime) ? 'npm' : runtime;
    // Only npm takes the words after the script's name for itself.
    const separator = args.length > 0 && basename(manager).startsWith('npm') ? ['--'] : [];
    const invocation = { command: [manager, 'run', script, ...separator, ...args], cwd, env };
    checkStartable(invocation);
    return invocation;
  }
  if (!program) {
    return { command: [runtime, ...runtimeArgs, ...args], cwd, env };
  }
  const path = resolve(cwd, program);
  const flags =
    isNodeExecutable(runtime) && needsTranspiler(path, runtimeArgs, env)
      ? transpilerFlags(path, runtime, { cwd, env })
      : [];
  return { command: [runtime, ...runtimeArgs, ...flags, path, ...args], cwd, env };
}

/** As in an npm script, a bare name such as `tsx` can be one of the project's own tools. */
function findRuntime(name: string, cwd: string): string {
  if (basename(name) !== name) {
    return resolve(cwd, name);
  }
  return findProgram(join(cwd, 'node_modules', '.bin', name), { env: process.env }) ?? name;
}

function environmentOf(
  { env: changes, port }: LaunchAttributes,
  runtime: string,
): NodeJS.ProcessEnv {
  const env = { ...process.env };
  restoreEnvironment(env);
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
    return withFirstOnPath(env, dirname(runtime));
  }
  return env;
}
