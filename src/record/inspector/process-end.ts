import { constants } from 'node:os';

type Method = (this: unknown, ...args: unknown[]) => unknown;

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
    before(name, finish);
  }
  before('_kill', (pid, signal) => {
    if (isFatalToSelf(pid, signal)) {
      finish();
    }
  });
  wrap('_fatalException', (original) => {
    return function (...args) {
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
  });
}

/** Until the exit, `process.emit` is the real one, so no stack trace gains a frame. */
function afterExitEvent(finish: () => void): void {
  let emit = internals.emit as Method;
  const emitThenFinish = (inner: Method): Method =>
    function (...args) {
      const result = inner.apply(this, args);
      if (args[0] === 'exit') {
        finish();
      }
      return result;
    };
  Object.defineProperty(process, 'emit', {
    configurable: true,
    get: () => (internals._exiting ? emitThenFinish(emit) : emit),
    set(this: object, value: Method) {
      if (this === process) {
        emit = value;
      } else {
        // Jest copies this property to each test's own `process`.
        Object.defineProperty(this, 'emit', { value, configurable: true, writable: true });
      }
    },
  });
}

/** Node shuts its inspector down when a process sends itself a signal that it does not handle. */
function isFatalToSelf(pid: unknown, signal: unknown): boolean {
  const names = Object.entries(constants.signals).filter(([, number]) => number === signal);
  const isHandled = names.some(([name]) => process.listenerCount(name) > 0);
  return [0, -1, process.pid, -process.pid].includes(Number(pid)) && signal !== 0 && !isHandled;
}

function before(name: string, action: (...args: unknown[]) => void): void {
  wrap(name, (original) => {
    return function (...args) {
      action(...args);
      return original.apply(this, args);
    };
  });
}

function wrap(name: string, wrapper: (original: Method) => Method): void {
  const original = internals[name];
  if (typeof original === 'function') {
    internals[name] = wrapper(original as Method);
  }
}
