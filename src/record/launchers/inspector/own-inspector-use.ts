/** Keeps the recording out of the way of a program that uses `node:inspector` itself. */
import type * as Inspector from 'node:inspector';
import * as util from 'node:util';
import * as vm from 'node:vm';
import { BroadcastChannel, threadId } from 'node:worker_threads';
import { bypassInspector } from '../../session/console-bypass';
import { isCollectingCoverage } from '../../session/coverage-check';
import { NOTICE_CHANNEL, type Notice, type OwnUse } from './helper-protocol';
import { wrapMethod } from '../../wrap-method';

/** A worker's messages pass through the main thread, which may be blocked in native code. */
const NOTICE_PATIENCE_MS = 3000;

export function yieldToProgram(
  inspector: typeof Inspector,
  { usesHeapSampler }: { usesHeapSampler: boolean },
): void {
  bypassUnheardConsole(inspector);
  reportCoverage(inspector);
  reportDebuggers(inspector);
  if (usesHeapSampler) {
    reportHeapSampler(inspector);
  }
}

function reportHeapSampler(inspector: typeof Inspector): void {
  const report = (): void => notifyHelper({ of: 'heap-sampler', isOn: true });
  wrapMethod(module.require('node:v8') as object, 'startHeapProfile', { before: report });
  wrapMethod(inspector.Session.prototype, 'post', {
    before(method) {
      if (method === 'HeapProfiler.startSampling') {
        report();
      }
    },
  });
}

/** As soon as something may listen, logs go to V8 as in a plain run. */
function bypassUnheardConsole(inspector: typeof Inspector): void {
  if (inspector.url()) {
    return;
  }
  const restoreConsole = bypassInspector(console, util);
  wrapMethod(inspector, 'open', { before: restoreConsole });
  wrapMethod(inspector.Session.prototype, 'post', {
    before(method) {
      if (method === 'Runtime.enable' || method === 'Console.enable') {
        restoreConsole();
      }
    },
  });
}

function reportCoverage(inspector: typeof Inspector): void {
  if (isCollectingCoverage(vm)) {
    notifyHelper({ of: 'coverage', isOn: true });
  }
  wrapMethod(inspector.Session.prototype, 'post', {
    before(method) {
      if (method === 'Profiler.startPreciseCoverage') {
        notifyHelper({ of: 'coverage', isOn: true });
      }
    },
    after(method) {
      if (method === 'Profiler.stopPreciseCoverage') {
        notifyHelper({ of: 'coverage', isOn: false });
      }
    },
  });
}

/**
 * Tells the helper when the program turns on a debugger for its own thread: see `Debugger.accompany`.
 * One that debugs another thread needs no help, since its pauses wait for it in a plain run too.
 */
function reportDebuggers(inspector: typeof Inspector): void {
  const ofOtherThread = new WeakSet<object>();
  const debuggers = new Set<unknown>();
  const remove = (session: unknown): void => {
    if (debuggers.delete(session) && debuggers.size === 0) {
      notifyHelper({ of: 'debugger', isOn: false });
    }
  };
  const { prototype } = inspector.Session;
  wrapMethod(prototype, 'connectToMainThread', {
    before() {
      ofOtherThread.add(this as object);
    },
  });
  wrapMethod(prototype, 'post', {
    before(method) {
      if (method === 'Debugger.disable') {
        remove(this);
      } else if (method === 'Debugger.enable' && !ofOtherThread.has(this as object)) {
        if (debuggers.size === 0 && !inspector.url()) {
          notifyHelper({ of: 'debugger', isOn: true });
        }
        debuggers.add(this);
      }
    },
  });
  wrapMethod(prototype, 'disconnect', {
    before() {
      remove(this);
    },
  });
}

/** Waits until the helper has acted on it. Inspector messages are served meanwhile. */
function notifyHelper(use: OwnUse): void {
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const channel = new BroadcastChannel(NOTICE_CHANNEL);
  channel.postMessage({ thread: threadId, use, answered } satisfies Notice);
  Atomics.wait(answered, 0, 0, NOTICE_PATIENCE_MS);
  channel.close();
}
