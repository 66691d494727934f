import type * as Inspector from 'node:inspector';
import { isMainThread } from 'node:worker_threads';
import { attempt } from '../../attempt';
import type { ProbeSettings } from '../../probes/probe-settings';
import { fallBack, hasFallenBack } from './fallback';
import { intercept } from '../../wrap-method';
import { logEvent } from './log-event';
import { OWN_PROFILE } from './obstacles';
import { OpenRegions } from './open-regions';
import { OwnLog } from './own-log';
import { REGION_HOOK, type HookedRegion, type RegionHook } from './region-hook';

/**
 * Follows what a logged thread does with V8's CPU profiler. While a CPU profile runs, V8 logs
 * neither ticks nor code (`V8FileLogger::is_logging`), and it never makes up for the code. So
 * regions are marks in the log, and a program that needs a real profile goes over to the inspector.
 */
export class LoggedThread implements RegionHook {
  private readonly regions = new OpenRegions();
  /** Whether a session of the program's own would get the profile of a `console.profile`. */
  private hasOwnListener = false;

  /** Without `log`, it is looked for when it is needed. */
  constructor(
    private readonly settings: ProbeSettings,
    private log?: OwnLog,
  ) {}

  watchProfiles(): void {
    Object.defineProperty(process, REGION_HOOK, { value: this });
    // Loaded here, because it throws in a Node that was built without it.
    const inspector = module.require('node:inspector') as typeof Inspector;
    for (const host of [console, inspector.console]) {
      intercept(host, 'profile', (call, args) => {
        const isHeard = this.hasOwnListener || attempt(() => inspector.url()) !== undefined;
        return this.onProfile(call, titleIn(args), isHeard);
      });
      intercept(host, 'profileEnd', (call, args) => {
        this.regions.endByTitle(titleIn(args));
        return call();
      });
    }
    intercept(inspector.Session.prototype, 'post', (call, [method]) => {
      this.hasOwnListener ||= method === 'Profiler.enable';
      return method === 'Profiler.start' ? this.startOwnProfile(call) : call();
    });
    intercept(module.require('node:v8') as object, 'startCpuProfile', (call) =>
      this.startOwnProfile(call),
    );
  }

  start(title: string): HookedRegion | undefined {
    const log = (this.log ??= attempt(() => OwnLog.find(this.settings.folder)));
    if (!log || log.isRemoved || log.isSilent) {
      return undefined;
    }
    const id = this.regions.start(title);
    return { id, descriptor: log.descriptor, end: () => this.regions.end(id) && !log.isSilent };
  }

  /** Only for the main thread. Open regions go on under the inspector, as a second part. */
  handOver(obstacle: string): void {
    if (!hasFallenBack()) {
      const titles = this.regions.endAll();
      attempt(() => fallBack(this.settings, { obstacle, since: Date.now() }));
      titles.forEach((title) => console.profile(title));
    }
  }

  private onProfile(call: () => unknown, title: string, isHeard: boolean): unknown {
    if (isHeard || hasFallenBack()) {
      return this.startOwnProfile(call);
    }
    this.regions.start(title);
    // Under NODE_V8_COVERAGE Node has a session, so the call would start a real CPU profile. That
    // would silence the log, and no one would read the profile.
    return process.env.NODE_V8_COVERAGE ? undefined : call();
  }

  private startOwnProfile(call: () => unknown): unknown {
    if (isMainThread) {
      this.handOver(OWN_PROFILE);
      return call();
    }
    // The inspector's helper can be started only by the main thread.
    logEvent({ type: 'may-fall-silent' });
    try {
      return call();
    } finally {
      logEvent({ type: 'false-alarm' }); // Not logged if the profile has started.
    }
  }
}

function titleIn([title = '']: unknown[]): string {
  return attempt(() => String(title)) ?? '';
}
