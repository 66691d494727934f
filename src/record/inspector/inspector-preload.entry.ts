// Runs first in every thread of every recorded process. It must never break its host.
import type * as Inspector from 'node:inspector';
import { join } from 'node:path';
import {
  BroadcastChannel,
  Worker,
  isMainThread,
  threadId,
  type WorkerOptions,
} from 'node:worker_threads';
import { RENEWAL_CHANNEL, anchorTitle } from './anchor';
import {
  HelperState,
  SETTINGS_VARIABLE,
  type HelperData,
  type PreloadSettings,
} from './helper-protocol';
import { isLauncher } from '../launchers';
import { processName } from '../thread-names';
import { beforeProcessEnds } from './process-end';
import { keepLinesUnderTsx } from './tsx-lines';

/** Should the helper ever hang, the program goes on without it after this long. */
const HELPER_PATIENCE_MS = 20_000;
/** A recording inside a recording may load two copies of this file. */
const IS_LOADED = Symbol.for('heatline.preload');

function startHelper(settings: PreloadSettings): void {
  const state = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const facts = {
    pid: process.pid,
    name: processName(process.argv),
    nodeVersion: process.version,
    nodeFlags: process.execArgv,
  };
  // With its own environment, flags and output, it neither loads preloads nor touches the program's.
  const helper = startUnannounced(join(__dirname, 'inspector-helper.js'), {
    workerData: { ...settings, facts, state } satisfies HelperData,
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  helper.on('error', () => undefined).unref();
  // Inspector messages are served during these waits.
  Atomics.wait(state, 0, HelperState.Starting, HELPER_PATIENCE_MS);
  beforeProcessEnds(() => {
    helper.postMessage('finish');
    Atomics.wait(state, 0, HelperState.Recording, HELPER_PATIENCE_MS);
    Atomics.store(state, 0, HelperState.Finished);
  });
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

function keepAnchor({ console }: typeof Inspector): void {
  let generation = 0;
  console.profile(anchorTitle(generation));
  const renewals = new BroadcastChannel(RENEWAL_CHANNEL);
  renewals.onmessage = ({ data }: { data: unknown }) => {
    if (data === threadId) {
      console.profile(anchorTitle(generation + 1));
      console.profileEnd(anchorTitle(generation++));
    }
  };
  renewals.unref();
}

function joinRecording(settings: PreloadSettings): void {
  // Loaded here, because it throws in a Node that was built without it.
  const inspector = module.require('node:inspector') as typeof Inspector;
  keepLinesUnderTsx();
  if (isMainThread) {
    // This throws where the helper's way of connecting would abort, as in the parent of `node --test`.
    const probe = new inspector.Session();
    probe.connect();
    probe.disconnect();
    startHelper(settings);
  }
  keepAnchor(inspector);
}

try {
  const settings = process.env[SETTINGS_VARIABLE];
  if (settings && !(IS_LOADED in process) && !(isMainThread && isLauncher(process.argv))) {
    Object.defineProperty(process, IS_LOADED, { value: true });
    joinRecording(JSON.parse(settings) as PreloadSettings);
  }
} catch {
  // The process runs unrecorded. If all do, the run says so.
}
