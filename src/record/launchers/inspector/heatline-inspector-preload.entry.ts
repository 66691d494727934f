// Runs first in every thread of every recorded process. It must never break its host.
import type * as Inspector from 'node:inspector';
import { join } from 'node:path';
import * as vm from 'node:vm';
import { Worker, getEnvironmentData, isMainThread, type WorkerOptions } from 'node:worker_threads';
import { heapMeasureOf } from '../../../catalog/measures';
import { hasOwnHeapProfile, prepareForHeapSampler } from '../../probes/memory/prepare-process';
import { withoutOwnLog } from '../../logging/without-own-log';
import { readProbeSettings, type ProbeSettings } from '../../probes/probe-settings';
import { anchorTitle } from '../../probes/time/anchor';
import { isCollectingCoverage } from '../../session/coverage-check';
import { HOOKS_KEY, IS_LOGGED, HelperState, type HelperData } from './helper-protocol';
import { isStarter } from '../../command/starters';
import { entryOf, processName } from '../../command/thread-names';
import { beforeProcessEnds } from '../../process-end';
import { hasNodeSession } from '../../session/node-session';
import { yieldToProgram } from './own-inspector-use';
import { createHooks } from './thread-hooks';
import { keepLinesUnderTsx } from './tsx-lines';

/** Should the helper ever hang, the program goes on without it after this long. */
const HELPER_PATIENCE_MS = 20_000;
const HOOKS = Symbol.for(HOOKS_KEY);
const isLogged = getEnvironmentData(IS_LOGGED) === true;

function startHelper(settings: ProbeSettings, hasAnchor: boolean): void {
  const state = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const facts = {
    pid: process.pid,
    name: processName(process.argv),
    entry: entryOf(process.argv),
    nodeVersion: process.version,
    nodeFlags: process.execArgv,
    holdsSamples: !hasAnchor && !heapMeasureOf(settings.measures),
  };
  const startedAt = Date.now() - process.uptime() * 1000;
  // The precise collector hands a process over when its log ends, in the middle of the program.
  const isLate = !module.isPreloading && !isCollectingCoverage(vm);
  const refusal = refusalFor(settings, facts.name);
  // With its own environment, flags and output, it neither loads preloads nor touches the program's.
  const helper = startUnannounced(join(__dirname, 'inspector-helper.js'), {
    workerData: {
      ...settings,
      facts,
      startedAt,
      isLate,
      isLogged,
      refusal,
      state,
    } satisfies HelperData,
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  // A helper that runs out of memory cannot say that it has finished.
  helper.on('error', () => Atomics.store(state, 0, HelperState.Finished)).unref();
  // Inspector messages are served during these waits.
  Atomics.wait(state, 0, HelperState.Starting, HELPER_PATIENCE_MS);
  beforeProcessEnds(() => {
    helper.postMessage('finish');
    Atomics.wait(state, 0, HelperState.Recording, HELPER_PATIENCE_MS);
    Atomics.store(state, 0, HelperState.Finished);
  });
}

function refusalFor({ measures }: ProbeSettings, name: string): string | undefined {
  return heapMeasureOf(measures) && hasOwnHeapProfile(process.execArgv, process.env)
    ? `${name} is not in this run, because --heap-prof has taken V8's heap sampler; record it without that flag.`
    : undefined;
}

/** Node emits `worker` on `process` in a later tick, when the program may be listening. */
function startUnannounced(script: string, options: WorkerOptions): Worker {
  const emitter: { emit: unknown } = process;
  let emit: unknown;
  process.nextTick(() => {
    emit = emitter.emit;
    emitter.emit = () => false;
  });
  try {
    return new Worker(script, options);
  } finally {
    process.nextTick(() => (emitter.emit = emit));
  }
}

function joinRecording(settings: ProbeSettings): void {
  // Loaded here, because it throws in a Node that was built without it.
  const inspector = module.require('node:inspector') as typeof Inspector;
  Object.defineProperty(process, HOOKS, { value: createHooks(inspector) });
  if (!isLogged) {
    keepLinesUnderTsx();
  }
  const heapMeasure = heapMeasureOf(settings.measures);
  const hasAnchor = !heapMeasure && !hasNodeSession(process.execArgv, process.env);
  if (isMainThread) {
    // This throws where the helper's way of connecting would abort, as in the parent of `node --test`.
    const trial = new inspector.Session();
    trial.connect();
    trial.disconnect();
    if (heapMeasure) {
      prepareForHeapSampler(heapMeasure);
    }
    const start = (): void => startHelper(settings, hasAnchor);
    if (isLogged) {
      withoutOwnLog(start);
    } else {
      start();
    }
  }
  if (hasAnchor) {
    inspector.console.profile(anchorTitle(0));
  }
  if (!refusalFor(settings, '')) {
    yieldToProgram(inspector, { usesHeapSampler: heapMeasure !== undefined });
  }
}

try {
  const settings = readProbeSettings();
  // A recording inside a recording may load two copies of this file.
  if (settings && !(HOOKS in process) && !(isMainThread && isStarter(process.argv))) {
    joinRecording(settings);
  }
} catch {
  // The process runs unrecorded. If all do, the run says so.
}
