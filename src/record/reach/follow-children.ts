import { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from '../attempt';
import type { Invocation } from '../launchers/launcher';
import type { Injector } from './injector';
import { canUseFiles, REACH_VARIABLE, type ReachSettings } from './reach-settings';

/** What every function of `child_process` comes down to. */
interface SpawnOptions {
  file: string;
  /** The first is the program's name. */
  args: string[];
  cwd?: string;
  /** `NAME=value`. */
  envPairs: string[];
  uid?: number;
}

interface Spawner {
  spawn: (this: { spawnfile?: string; spawnargs?: string[] }, options: SpawnOptions) => unknown;
}

type Execve = (file: string, args?: string[], env?: NodeJS.ProcessEnv) => never;
type Rewrite = (invocation: Invocation, user?: number) => Invocation;

/** Brings the processes that this thread starts into the recording, by whatever function. */
export function followChildren(createInjector: () => Injector, settings: ReachSettings): void {
  let injector: Injector | undefined;
  let isRewriting = false;
  const rewrite: Rewrite = (invocation, user = process.geteuid?.()) => {
    // A Node that is asked for its flags is a child too. A recorder inside the recording keeps its own program.
    if (isRewriting || REACH_VARIABLE in invocation.env) {
      return invocation;
    }
    isRewriting = true;
    try {
      injector ??= createInjector();
      if (user === settings.user) {
        return hasOutlived(settings.folder) ? invocation : injector.rewrite(invocation);
      }
      // Whether a child's user may use the recording's files can be tested only by a process of that user.
      return user === process.getuid?.() && canUseFiles(settings)
        ? injector.withoutLog().rewrite(invocation)
        : injector.leaveOut(invocation);
    } finally {
      isRewriting = false;
    }
  };
  followSpawner(ChildProcess.prototype as unknown as Spawner, rewrite);
  followExecve(rewrite);
  // Under --permission, Node refuses access to this binding.
  attempt(() => followSpawner(synchronousSpawner(), rewrite));
}

/** A process with limited permissions is not allowed to look. */
function hasOutlived(folder: string): boolean {
  return !('permission' in process) && !existsSync(folder);
}

function followSpawner(spawner: Spawner, rewrite: Rewrite): void {
  const { spawn } = spawner;
  spawner.spawn = function (options) {
    // The child must start all the same, such as on a full disk.
    const result = spawn.call(this, attempt(() => rewriteOptions(options, rewrite)) ?? options);
    if (this.spawnargs) {
      this.spawnfile = options.file;
      this.spawnargs = options.args;
    }
    return result;
  };
}

function rewriteOptions(options: SpawnOptions, rewrite: Rewrite): SpawnOptions {
  const [name, ...args] = options.args;
  const given = {
    command: [options.file, ...args],
    cwd: resolve(options.cwd ?? ''),
    env: Object.fromEntries(options.envPairs.map(splitPair)),
  };
  const { command, env } = rewrite(given, options.uid ?? undefined);
  return {
    ...options,
    file: command[0],
    args: [name, ...command.slice(1)],
    envPairs: Object.entries(env).map((pair) => pair.join('=')),
  };
}

/** On Windows a name can start with `=`. */
function splitPair(pair: string): [string, string] {
  const equals = pair.indexOf('=', 1);
  return [pair.slice(0, equals), pair.slice(equals + 1)];
}

/** From Node 22 on, a process can turn into another program. */
function followExecve(rewrite: Rewrite): void {
  const host = process as { execve?: Execve };
  const { execve } = host;
  if (!execve) {
    return;
  }
  host.execve = (file, args = [], env = process.env) => {
    const given = { command: [file, ...args.slice(1)], cwd: process.cwd(), env };
    const { command, env: newEnv } = attempt(() => rewrite(given)) ?? given;
    return execve(file, [args[0] ?? file, ...command.slice(1)], newEnv);
  };
}

/** The binding under `spawnSync`, `execSync` and `execFileSync`, which call no public function. */
function synchronousSpawner(): Spawner {
  const host = process as unknown as { binding(name: string): Spawner; noDeprecation?: boolean };
  if (host.noDeprecation) {
    return host.binding('spawn_sync');
  }
  // Under --pending-deprecation, the warning would show in the program's output.
  host.noDeprecation = true;
  try {
    return host.binding('spawn_sync');
  } finally {
    delete host.noDeprecation;
  }
}
