// Runs first in every thread of every recorded process. It must never break its host.
import Module from 'node:module';
import { getEnvironmentData, isMainThread, setEnvironmentData } from 'node:worker_threads';
import { attempt } from '../attempt';
import { takeLogFlags } from '../logging/log-flags';
import { noteCpuTime } from './cpu-time';
import { noteUncaughtErrors } from './fatal-errors';
import { signRoll } from '../processes/roll';
import { followChildren } from './follow-children';
import { followWorkers } from './follow-workers';
import type * as InjectorModule from './injector';
import { removePreloadEntry } from './node-options';
import { NoteKind, NoteWriter } from './notes';
import {
  canUseFiles,
  flagsToReadPreloads,
  PRELOAD_FLAG,
  REACH_VARIABLE,
  type ReachSettings,
} from './reach-settings';

/** A process gets the settings in its environment, and a worker from the thread that starts it. */
function takeSettings(): ReachSettings | undefined {
  const text = process.env[REACH_VARIABLE];
  if (text !== undefined) {
    delete process.env[REACH_VARIABLE];
    setEnvironmentData(REACH_VARIABLE, JSON.parse(text) as ReachSettings);
  }
  return getEnvironmentData(REACH_VARIABLE) as ReachSettings | undefined;
}

function hideFlags(own: string[]): void {
  const { execArgv } = process;
  execArgv.splice(0, execArgv.length, ...execArgv.filter((flag) => !own.includes(flag)));
}

/** The variables are only laid over `process.env`, which other threads may share. */
function loadPreloads({ preloads, variables }: ReachSettings): void {
  const { env } = process;
  process.env = new Proxy(env, {
    get: (_, name: string) => variables[name] ?? env[name],
    set: (_, name, value) => Reflect.set(env, name, value),
  });
  for (const path of preloads) {
    // Unlike `require`, this does not have `node --watch` watch the file.
    attempt(() => (new Module(path) as Module & { load(path: string): void }).load(path));
  }
  process.env = env;
}

/** Most processes start no child. Under V8's log, each module that Node loads for this is dear. */
function loadInjector(): typeof InjectorModule.Injector {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- `import()` cannot be awaited.
  return (require('./injector') as typeof InjectorModule).Injector;
}

function joinRecording(): void {
  // The program finds its options as in a plain run, and may pass them on in any way it likes.
  removePreloadEntry(process.env);
  const settings = takeSettings();
  hideFlags([PRELOAD_FLAG, ...(settings ? flagsToReadPreloads(settings) : [])]);
  // After `su`, the recording's folder is closed to this process.
  const isOtherUser = isMainThread && process.geteuid?.() !== settings?.user;
  if (!settings || (isOtherUser && !canUseFiles(settings))) {
    return;
  }
  const notes = new NoteWriter(settings.folder);
  if (settings.user === 0) {
    notes.keepOpen();
  }
  if (isMainThread) {
    notes.write(NoteKind.Reached, process.pid);
    noteUncaughtErrors(notes);
    signRoll(settings.folder);
  }
  // Before the other preloads, so that it is the first to hear of the end.
  const startCpuCount = isMainThread ? noteCpuTime(notes) : undefined;
  const logFlags = settings.log && takeLogFlags([...process.execArgv], settings.log);
  loadPreloads(settings);
  // A configuration file may have forbidden the preload that takes these flags away.
  if (settings.log) {
    takeLogFlags(process.execArgv, settings.log);
  }
  followChildren(() => new (loadInjector())(settings, notes, logFlags), settings);
  followWorkers();
  startCpuCount?.();
}

attempt(joinRecording);
