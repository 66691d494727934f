import type { Protocol } from 'devtools-protocol';
import { Session, console as inspectorConsole } from 'node:inspector';
import { pathToFileURL } from 'node:url';
import { isMainThread, threadId } from 'node:worker_threads';
import { addCpuProfile } from '../../formats/v8/add-cpu-profile';
import type { Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import { captureSources } from '../../sources/capture-sources';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../collector';
import { SessionConnection } from './connection';
import { processName, workerName } from '../thread-names';
import { withoutOwnSamples } from './own-samples';
import { ScriptKeeper, type ScriptFacts } from './script-keeper';

export interface SelfProfile {
  durationMs: number;
  sampleCount: number;
  /** Slow, because it asks V8's debugger for the scripts. */
  toProfile(title: string): Promise<Profile>;
}

/**
 * Profiles the thread that calls it. The profiles are `console.profile`s of one session, so they
 * share a sampler, and only the first pays for starting it. The session answers synchronously.
 */
export class SelfProfiler {
  private session: Session | undefined;
  private readonly running = new Map<string, (profile: Protocol.Profiler.Profile) => void>();

  /** `label` is unique. `onFinished` is called before `stop` returns. */
  start(label: string, onFinished: (profile: SelfProfile) => void): void {
    const startedAt = new Date().toISOString();
    this.session ??= this.connect();
    this.running.set(label, (profile) => onFinished(describe(profile, startedAt)));
    inspectorConsole.profile(label);
  }

  stop(label: string): void {
    inspectorConsole.profileEnd(label);
    if (this.running.size === 0) {
      this.session?.disconnect();
      this.session = undefined;
    }
  }

  private connect(): Session {
    const session = new Session();
    session.connect();
    const connection = new SessionConnection(session);
    connection.on('Profiler.consoleProfileFinished', ({ title = '', profile }) => {
      this.running.get(title)?.(profile);
      this.running.delete(title);
    });
    connection.tell('Profiler.enable');
    connection.tell('Profiler.setSamplingInterval', { interval: DEFAULT_INTERVAL_MICROSECONDS });
    return session;
  }
}

function isOwnUrl(url: string): boolean {
  // If the library was bundled into the program, this file is not Heatline's alone.
  return /[\\/]dist[\\/]api\.js$/.test(__filename) && url === pathToFileURL(__filename).href;
}

function describe(taken: Protocol.Profiler.Profile, startedAt: string): SelfProfile {
  return {
    durationMs: (taken.endTime - taken.startTime) / 1000,
    sampleCount: taken.samples?.length ?? 0,
    toProfile: (title) => toProfile(withoutOwnSamples(taken, isOwnUrl), title, startedAt),
  };
}

async function toProfile(
  taken: Protocol.Profiler.Profile,
  title: string,
  startedAt: string,
): Promise<Profile> {
  const builder = new ProfileBuilder();
  Object.assign(builder.run, {
    title,
    startedAt,
    collector: 'inspector',
    cwd: process.cwd(),
    nodeVersion: process.version,
    nodeFlags: process.execArgv,
    platform: process.platform,
    intervalMicroseconds: DEFAULT_INTERVAL_MICROSECONDS,
  } satisfies Profile['run']);
  const scripts = new Map<string, number>();
  for (const { scriptId, ...script } of await fetchScripts(taken)) {
    scripts.set(scriptId, builder.addScript(script));
  }
  const { samples } = builder.addThread({
    name: isMainThread ? 'main' : workerName(threadId),
    process: processName(process.argv),
    pid: process.pid,
  });
  addCpuProfile(
    taken,
    builder,
    samples,
    (id, url) => scripts.get(id) ?? builder.addScript({ url }),
  );
  return captureSources(builder.build());
}

async function fetchScripts(profile: Protocol.Profiler.Profile): Promise<ScriptFacts[]> {
  const session = new Session();
  session.connect();
  try {
    return await new ScriptKeeper(new SessionConnection(session), isOwnUrl).fetchNew(profile, true);
  } finally {
    session.disconnect();
  }
}
