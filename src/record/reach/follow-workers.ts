import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import workerThreads, { type WorkerOptions } from 'node:worker_threads';
import { attempt } from '../attempt';
import { parseNodeArguments } from '../command/node-arguments';
import { withPreloadEntry } from './node-options';
import { FIRST_PRELOAD, PRELOAD_FLAG } from './reach-settings';

/** A worker would refuse many of the other flags, such as V8's. */
const LOADING_FLAG =
  /^(-r|-C|--(require|import|loader|conditions|enable-source-maps|no-warnings|experimental-[\w-]+))$/;

/** Given a preload, the inspector's helper would record itself and wait for its own answers. */
const HELPER = join(__dirname, 'inspector-helper.js');

/** A worker inherits its parent's preloads, unless it is given flags or an environment. */
export function followWorkers(): void {
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(Worker, [file, given = {}]: [unknown, WorkerOptions?], subclass) {
      if (file === HELPER) {
        return Reflect.construct(Worker, [file, given], subclass) as object;
      }
      const options = attempt(() => (canReadPreload() ? withPreload(given) : withNoPreload(given)));
      return Reflect.construct(Worker, [file, options ?? given], subclass) as object;
    },
  });
}

function withPreload(options: WorkerOptions): WorkerOptions {
  const { execArgv, env } = options;
  if (Array.isArray(execArgv)) {
    return { ...options, execArgv: [PRELOAD_FLAG, ...execArgv] };
  }
  if (env && typeof env === 'object') {
    return { ...options, env: { ...env, NODE_OPTIONS: withPreloadEntry(env.NODE_OPTIONS) } };
  }
  return options;
}

/** A process that has given up its privileges may have lost the right. */
function canReadPreload(): boolean {
  try {
    closeSync(openSync(FIRST_PRELOAD, 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Flags of its own keep a worker from inheriting the preload. These are the ones that load code. */
function withNoPreload(options: WorkerOptions): WorkerOptions {
  const { flags } = parseNodeArguments(process.execArgv);
  const inherited = flags
    .filter(([name]) => LOADING_FLAG.test(name))
    .flatMap(([name, value]) => (value ? [name, value] : [name]));
  return { ...options, execArgv: options.execArgv ?? inherited };
}
