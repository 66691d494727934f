import { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SETTINGS_VARIABLE } from './log-flags';
import type { LogInjector } from './log-injector';

/** What every function of `child_process` comes down to. */
interface SpawnOptions {
  file: string;
  /** The first is the program's name. */
  args: string[];
  cwd?: string;
  /** `NAME=value`. */
  envPairs: string[];
}

interface Spawner {
  spawn: (this: { spawnargs?: string[] }, options: SpawnOptions) => unknown;
}

/** Adds the log's flags to the Node processes that this thread starts, by whatever path. */
export function followChildren(injector: LogInjector, folder: string): void {
  let isRewriting = false;
  const rewrite = (options: SpawnOptions): SpawnOptions => {
    if (isRewriting) {
      return options; // A probe is a child too.
    }
    isRewriting = true;
    try {
      // The folder is gone if this process has outlived the recording.
      return existsSync(folder) ? withLog(options, injector) : options;
    } catch {
      return options; // Such as on a full disk. The program must start all the same.
    } finally {
      isRewriting = false;
    }
  };

  for (const spawner of [ChildProcess.prototype as unknown as Spawner, synchronousSpawner()]) {
    const { spawn } = spawner;
    spawner.spawn = function (options) {
      const result = spawn.call(this, rewrite(options));
      if (this.spawnargs) {
        this.spawnargs = options.args;
      }
      return result;
    };
  }
}

function withLog(options: SpawnOptions, injector: LogInjector): SpawnOptions {
  const given = Object.fromEntries(options.envPairs.map(splitPair));
  const { file, cwd } = options;
  // An environment that the program built from nothing stays as it is.
  const env = SETTINGS_VARIABLE in given ? injector.environmentFor({ cwd, env: given }) : given;
  const [name, ...args] = options.args;
  return {
    ...options,
    args: [name, ...injector.argumentsFor(file, args, { cwd, env })],
    envPairs: Object.entries(env).map((pair) => pair.join('=')),
  };
}

/** On Windows a name can start with `=`. */
function splitPair(pair: string): [string, string] {
  const equals = pair.indexOf('=', 1);
  return [pair.slice(0, equals), pair.slice(equals + 1)];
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
