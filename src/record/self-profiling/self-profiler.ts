import type { Protocol } from 'devtools-protocol';
import nodeConsole from 'node:console';
import { Session, url as inspectorUrl } from 'node:inspector';
import { pathToFileURL } from 'node:url';
import * as util from 'node:util';
import * as vm from 'node:vm';
import { isMainThread, threadId } from 'node:worker_threads';
import { addCpuProfile } from '../../formats/v8/add-cpu-profile';
import { CPU_PROFILE_KNOWLEDGE } from '../../formats/v8/add-v8-profile';
import type { Profile } from '../../model/profile';
import { ProfileBuilder } from '../../model/profile-builder';
import { captureSources } from '../../sources/capture/capture-sources';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../launchers/launcher';
import { SessionConnection } from '../session/connection';
import { bypassInspector } from '../session/console-bypass';
import { isCollectingCoverage } from '../session/coverage-check';
import { Debugger } from '../session/scripts/debugger';
import { entryOf, processName, workerName } from '../command/thread-names';
import { hasNodeSession } from '../session/node-session';
import { SeparateSamplers, SharedSampler, type Sampler } from './own-thread-samplers';
import { withoutHeatlineSamples } from '../session/heatline-samples';
import { ScriptKeeper, type ScriptFacts } from '../session/scripts/script-keeper';

export interface SelfProfile {
  durationMs: number;
  sampleCount: number;
  /** Slow, because it asks V8's debugger for the scripts. */
  toProfile(title: string): Promise<Profile>;
}

/** Profiles the thread that calls it. */
export class SelfProfiler {
  private readonly sampler: Sampler = hasNodeSession(process.execArgv, process.env)
    ? new SeparateSamplers()
    : new SharedSampler();
  private running = 0;
  private restoreConsole: (() => void) | undefined;

  /** `label` is unique. `onFinished` is called before `stop` returns. */
  start(label: string, onFinished: (profile: SelfProfile) => void): void {
    const startedAt = new Date().toISOString();
    // With a debugger's port open, the program's logs went to V8 already.
    this.restoreConsole ??= inspectorUrl() ? undefined : bypassInspector(nodeConsole, util);
    this.running++;
    this.sampler.start(label, (profile) => {
      this.running--;
      onFinished(describe(profile, startedAt));
    });
  }

  stop(label: string): void {
    this.sampler.stop(label);
    // To disconnect would wipe the program's coverage. An idle session samples nothing.
    if (this.running === 0 && !isCollectingCoverage(vm)) {
      this.sampler.disconnect();
      this.restoreConsole?.();
      this.restoreConsole = undefined;
    }
  }
}

function isHeatlineUrl(url: string): boolean {
  // If the library was bundled into the program, this file is not Heatline's alone.
  return /[\\/]dist[\\/]api\.js$/.test(__filename) && url === pathToFileURL(__filename).href;
}

function describe(taken: Protocol.Profiler.Profile, startedAt: string): SelfProfile {
  return {
    durationMs: (taken.endTime - taken.startTime) / 1000,
    sampleCount: taken.samples?.length ?? 0,
    toProfile: (title) => toProfile(withoutHeatlineSamples(taken, isHeatlineUrl), title, startedAt),
  };
}

async function toProfile(
  taken: Protocol.Profiler.Profile,
  title: string,
  startedAt: string,
): Promise<Profile> {
  const builder = new ProfileBuilder('recorded');
  Object.assign(builder.run, {
    title,
    startedAt,
    collector: 'inspector',
    cwd: process.cwd(),
    nodeVersion: process.version,
    nodeFlags: process.execArgv,
    platform: process.platform,
    intervalMicroseconds: DEFAULT_INTERVAL_MICROSECONDS,
  } satisfies Partial<Profile['run']>);
  const scripts = new Map<string, number>();
  for (const { scriptId, ...script } of await fetchScripts(taken)) {
    scripts.set(scriptId, builder.addScript(script));
  }
  const { samples } = builder.addThread(
    {
      name: isMainThread ? 'main' : workerName(threadId),
      process: processName(process.argv),
      pid: process.pid,
      entry: entryOf(process.argv),
      nodeVersion: process.version,
      nodeFlags: process.execArgv,
    },
    CPU_PROFILE_KNOWLEDGE,
  );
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
    const startedAt = Date.now() - process.uptime() * 1000;
    const v8Debugger = new Debugger(new SessionConnection(session));
    const scripts = new ScriptKeeper(v8Debugger, isHeatlineUrl, startedAt);
    scripts.note(profile);
    if (!isCollectingCoverage(vm)) {
      await scripts.settleAll();
    }
    return scripts.takeNews();
  } finally {
    session.disconnect();
  }
}
