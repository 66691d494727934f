import type * as Os from 'node:os';
import { wrapMethod } from './wrap-method';

type Method = (this: unknown, ...args: unknown[]) => unknown;

type Finishers = (() => void)[];

/** Several preloads each have a copy of this file, and share one proxy. */
const FINISHERS = Symbol.for('heatline.finishers');

/** Node's own properties of `process` that its types leave out. */
const internals = process as unknown as Record<string, unknown>;

/**
 * Calls `finish` just before the process ends, after the program's own `exit` listeners.
 * It adds no listener, which the program could see, remove or outlast. It may call twice.
 */
export function beforeProcessEnds(finish: () => void): void {
  afterExitEvent(finish);
  // `process.exit()` in an `exit` listener comes straight here; `execve` emits nothing.
  for (const name of ['reallyExit', 'execve']) {
    wrapMethod(process, name, { before: finish });
  }
  wrapMethod(process, '_kill', {
    before(pid, signal) {
      if (isFatalToSelf(pid, signal)) {
        finish();
      }
    },
  });
  afterFatalException(finish);
}

function afterFatalException(finish: () => void): void {
  const original = internals._fatalException as Method;
  internals._fatalException = function (this: unknown, ...args: unknown[]) {
    // It throws if an `uncaughtException` listener does, and no `exit` event follows.
    let handled: unknown = false;
    try {
      return (handled = original.apply(this, args));
    } finally {
      if (!handled) {
        finish();
      }
    }
  };
}

function afterExitEvent(finish: () => void): void {
  const finishers = currentFinishers();
  if (finishers) {
    finishers.push(finish);
  } else {
    watchEmit([finish]);
  }
}

function currentFinishers(): Finishers | undefined {
  return (internals.emit as { [FINISHERS]?: Finishers } | undefined)?.[FINISHERS];
}

/**
 * Puts a proxy in the place of `process.emit`. It has a trap for calls only during the exit, so no
 * stack trace gains a frame. An accessor would do that too, but `mock.method` refuses one.
 */
function watchEmit(finishers: Finishers): void {
  function emitThenFinish(emit: Method, self: unknown, args: unknown[]): unknown {
    const result = emit.apply(self, args);
    if (args[0] === 'exit') {
      finishers.forEach((finish) => finish());
    }
    return result;
  }
  const proxy: Method = new Proxy(internals.emit as Method, {
    get: (emit, key): unknown => (key === FINISHERS ? finishers : Reflect.get(emit, key)),
    get apply() {
      const isWrapped = internals.emit !== proxy;
      if (isWrapped && currentFinishers()) {
        return undefined; // A newer proxy is around this one.
      }
      if (internals._exiting) {
        return emitThenFinish;
      }
      // A wrapper, such as signal-exit's, may work after the event. `beforeExit` comes by here first.
      if (isWrapped && typeof internals.emit === 'function') {
        watchEmit(finishers);
      }
      return undefined;
    },
  });
  Reflect.defineProperty(process, 'emit', { value: proxy, configurable: true, writable: true });
}

/** Node shuts its inspector down when a process sends itself a signal that it does not handle. */
function isFatalToSelf(pid: unknown, signal: unknown): boolean {
  // Every recorded process has this file, and few come here.
  const { constants } = module.require('node:os') as typeof Os;
  const names = Object.entries(constants.signals).filter(([, number]) => number === signal);
  const isHandled = names.some(([name]) => process.listenerCount(name) > 0);
  return [0, -1, process.pid, -process.pid].includes(Number(pid)) && signal !== 0 && !isHandled;
}
