import type { Protocol } from 'devtools-protocol';
import type { ThreadFacts } from '../../../formats/recording/journal';
import { packProfile } from '../../../formats/recording/packed-profile';
import type { OwnUse } from '../../launchers/inspector/helper-protocol';
import type { Connection } from '../../session/connection';
import { withoutHeatlineSamples } from '../../session/heatline-samples';
import { Debugger } from '../../session/scripts/debugger';
import { GlanceBudget } from '../../session/scripts/glance-budget';
import { ScriptKeeper } from '../../session/scripts/script-keeper';
import type { ThreadAccess } from '../../session/thread-access';
import { ThreadRecorder, type ThreadSettings } from '../../session/thread-recorder';
import { AnchorAge, isAnchor } from './anchor';
import { PromiseLoad } from './promise-load';
import { SamplingPace } from './sampling-pace';

/** A glance can find that a file differs from what ran. A second one then fetches its text. */
const MOST_GLANCES_IN_A_ROW = 2;

type Profile = Protocol.Profiler.Profile;

/** Samples one thread's time, and moves its samples to the journal a chunk at a time. */
export class TimeRecorder extends ThreadRecorder {
  private readonly debugger: Debugger;
  private readonly scripts: ScriptKeeper;
  private readonly budget = new GlanceBudget();
  private readonly promiseLoad = new PromiseLoad();
  private readonly pace: SamplingPace;
  private readonly anchors = new Set<string>();
  /** Absent in a thread that never had an anchor. */
  private anchorAge: AnchorAge | undefined;
  private anchorGeneration = 0;
  /** When each began, by its id. */
  private readonly openRegions = new Map<string, number>();

  constructor(connection: Connection, facts: ThreadFacts, settings: ThreadSettings) {
    super(connection, facts, settings);
    this.debugger = new Debugger(connection);
    this.scripts = new ScriptKeeper(this.debugger, settings.isHeatlineUrl, settings.startedAt);
    this.pace = new SamplingPace(settings.intervalMicroseconds);
    connection.on('Profiler.consoleProfileStarted', (event) => this.onProfileStarted(event));
    connection.on('Profiler.consoleProfileFinished', (event) => this.onProfileFinished(event));
  }

  override standInForPreload(): Promise<void> {
    return this.renewAnchor();
  }

  async noteOwnUse({ of, isOn }: OwnUse): Promise<void> {
    if (this.isFinished || of === 'heap-sampler') {
      return;
    }
    if (of === 'debugger') {
      return isOn
        ? this.enqueue(() => this.debugger.accompany())
        : this.debugger.stopAccompanying();
    }
    this.isCollectingCoverage = isOn;
    if (isOn && this.settings.journal.process.nodeVersion.startsWith('v20.')) {
      this.warn(
        'While it collects coverage, Node 20 can credit a hot loop to the caller of its function; record without coverage, or on a later Node.',
      );
    }
    // A glance would wipe the coverage, so one that is under way ends before coverage starts. When
    // coverage stops, those that were put off are made at once: a test's process may be killed next.
    return isOn ? this.queue : this.saveNow(() => this.scripts.hasUrgentScripts);
  }

  flush(): Promise<void> {
    return this.saveNow(() => this.scripts.hasOpenScripts);
  }

  protected startSampling(hasRun: boolean): Promise<unknown> {
    this.enableProfiler();
    if (hasRun) {
      this.recompile();
    }
    return this.connection.post('Profiler.start');
  }

  /** Starts an anchor, and ends the last. */
  private async renewAnchor(): Promise<void> {
    await this.settings.access.renewAnchor(this.connection, ++this.anchorGeneration);
  }

  private onProfileStarted({ id, title }: Protocol.Profiler.ConsoleProfileStartedEvent): void {
    if (isAnchor(title)) {
      this.anchors.add(id);
      this.anchorAge = new AnchorAge();
    } else {
      this.openRegions.set(id, performance.now());
    }
  }

  private onProfileFinished(event: Protocol.Profiler.ConsoleProfileFinishedEvent): void {
    this.anchors.delete(event.id);
    if (this.openRegions.delete(event.id)) {
      const title = event.title || `Profile ${event.id}`;
      void this.enqueue(() => this.write([this.noted(event.profile)], title));
    }
  }

  private saveNow(needsGlance: () => boolean): Promise<void> {
    return this.isFinished
      ? this.queue
      : this.enqueue(async () => this.save(await this.rotate(), needsGlance));
  }

  protected async takeNext(): Promise<void> {
    // A `console.profileEnd()` with no title ends the newest profile, which must not be ours.
    const mayRenew = this.openRegions.size === 0;
    if (this.anchors.size === 0) {
      // If it had one, the program ended it with a stray `console.profileEnd()`.
      return this.anchorAge && mayRenew ? this.renewAnchor() : undefined;
    }
    const chunk = await this.rotate(() => mayRenew && this.limitMemory());
    this.promiseLoad.add(chunk);
    if (this.scripts.hasGlanced && this.promiseLoad.isHeavy) {
      this.warn(
        "Fetching code that was compiled in memory took V8's debugger for a moment, which left await and promises about 1.5 times dearer than in a plain run; record a built program, or use the precise collector.",
      );
    }
    await this.save(chunk, () => this.isGlanceDue);
  }

  private limitMemory(): void {
    // Renewing a large anchor is slow. If the thread will soon be sampled less often, that needs a
    // new profiler, which drops the anchor at no cost.
    if (this.pace.isHeavy && !this.isCollectingCoverage) {
      if (this.pace.isTooFast) {
        this.sampleLessOften();
      }
    } else if (this.anchorAge?.isOld) {
      void this.renewAnchor();
    }
  }

  private get isGlanceDue(): boolean {
    const mayGlance = !this.isCollectingCoverage && this.budget.allows(this.openRegions.values());
    return mayGlance && this.scripts.hasUrgentScripts;
  }

  protected async takeLast(access: ThreadAccess | undefined): Promise<void> {
    const { connection, scripts } = this;
    try {
      const { profile } = await connection.post('Profiler.stop');
      const chunk = this.noted(profile);
      try {
        await access?.beginLeaving?.(connection);
        await scripts.settleAll();
      } finally {
        this.write([chunk]);
      }
    } finally {
      await access?.leave(connection);
    }
  }

  /**
   * Takes a chunk and starts the next. The thread serves whatever `whileStopped` sends in between,
   * so the time that this takes is in neither.
   */
  private async rotate(whileStopped?: () => void): Promise<Profile> {
    const stopped = this.connection.post('Profiler.stop');
    const { anchorAge, anchorGeneration } = this;
    whileStopped?.();
    this.connection.tell('Profiler.start');
    const { profile } = await stopped;
    if (anchorGeneration === this.anchorGeneration) {
      anchorAge?.add(profile);
      this.pace.add(profile);
    }
    return this.noted(profile);
  }

  /** Writes a chunk, if possible after the texts that it needs. */
  private async save(chunk: Profile, needsGlance: () => boolean): Promise<void> {
    const chunks = [chunk];
    try {
      while (chunks.length <= MOST_GLANCES_IN_A_ROW && needsGlance()) {
        await this.budget.spend(async () => chunks.push(await this.rotateWithGlance()));
      }
    } finally {
      this.write(chunks);
    }
  }

  private async rotateWithGlance(): Promise<Profile> {
    const { connection, scripts } = this;
    const stopped = connection.post('Profiler.stop');
    // Turning the debugger off would wipe the coverage. Under coverage only Stop asks for a glance,
    // so the slowness of a debugger that stays on is no longer recorded.
    const glanced = scripts.glance({ staysOn: this.isCollectingCoverage });
    connection.tell('Profiler.start');
    const [{ profile }] = await Promise.all([stopped, glanced]);
    return this.noted(profile);
  }

  private noted(taken: Profile): Profile {
    this.settings.journal.setClock(taken.endTime);
    const profile = withoutHeatlineSamples(taken, this.settings.isHeatlineUrl);
    this.scripts.note(profile);
    return profile;
  }

  private write(profiles: Profile[], region?: string): void {
    const { journal } = this.settings;
    const { thread } = this.facts;
    for (const script of this.scripts.takeNews()) {
      journal.write({ type: 'script', thread, ...script });
    }
    for (const profile of profiles) {
      journal.write({ type: 'chunk', thread, region, profile: packProfile(profile) });
    }
  }

  private enableProfiler(): void {
    const interval = this.pace.intervalMicroseconds;
    this.connection.tell('Profiler.enable');
    this.connection.tell('Profiler.setSamplingInterval', { interval });
  }

  /**
   * A new profiler does not know the optimised code of loops that ran before it, and would credit
   * them to their callers. Starting coverage is the one request that has V8 compile them again.
   */
  private recompile(): void {
    this.connection.tell('Profiler.startPreciseCoverage', {});
    this.connection.tell('Profiler.stopPreciseCoverage');
  }

  /** Only a new profiler takes a new interval. */
  private sampleLessOften(): void {
    const { connection, pace } = this;
    pace.slowDown();
    connection.tell('Profiler.disable');
    this.anchors.clear();
    this.enableProfiler();
    void this.renewAnchor();
    this.recompile();
    this.warn(
      `The stacks of thread "${this.facts.name}" are so deep and varied that taking them held the program up, so it was sampled only every ${pace.intervalMicroseconds / 1000} ms from then on; go by its times, not its sample counts, or use the precise collector.`,
    );
  }
}
