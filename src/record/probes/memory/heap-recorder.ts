import type { Protocol } from 'devtools-protocol';
import type { HeapMeasure } from '../../../catalog/measures';
import { MAIN_THREAD, type ThreadFacts } from '../../../formats/recording/journal';
import type { OwnUse } from '../../launchers/inspector/helper-protocol';
import type { Connection } from '../../session/connection';
import { Debugger } from '../../session/scripts/debugger';
import { GlanceBudget } from '../../session/scripts/glance-budget';
import { ScriptKeeper } from '../../session/scripts/script-keeper';
import type { ThreadAccess } from '../../session/thread-access';
import { ThreadRecorder, type ThreadSettings } from '../../session/thread-recorder';
import { AllocationPace, RetainedPace, type HeapPace } from './heap-pace';
import { readMemoryUse } from './memory-use';
import { asCallTree, packHeap } from './pack-heap';

type HeapProfile = Protocol.HeapProfiler.SamplingHeapProfile;

/**
 * Runs V8's sampling heap profiler in one thread. V8 collects the garbage before each reading.
 * For allocations the sampler keeps dead objects too, so each reading restarts it, which frees them.
 */
export class HeapRecorder extends ThreadRecorder {
  private readonly pace: HeapPace;
  private readonly debugger: Debugger;
  private readonly scripts: ScriptKeeper;
  private readonly budget = new GlanceBudget();
  /** When the sampler was started or last read. */
  private since = now();
  private hasYielded = false;

  constructor(
    private readonly measure: HeapMeasure,
    connection: Connection,
    facts: ThreadFacts,
    settings: ThreadSettings,
  ) {
    super(connection, facts, settings);
    this.pace =
      measure === 'allocations'
        ? new AllocationPace(settings.isLogged === true)
        : new RetainedPace();
    this.debugger = new Debugger(connection);
    this.scripts = new ScriptKeeper(this.debugger, settings.isHeatlineUrl, settings.startedAt);
  }

  flush(): Promise<void> {
    return this.isFinished ? this.queue : this.enqueue(() => this.read({ isLast: false }));
  }

  async noteOwnUse({ of, isOn }: OwnUse): Promise<void> {
    if (this.isFinished) {
      return;
    }
    switch (of) {
      case 'debugger':
        return isOn
          ? this.enqueue(() => this.debugger.accompany())
          : this.debugger.stopAccompanying();
      case 'coverage':
        this.isCollectingCoverage = isOn;
        return this.queue;
      case 'heap-sampler':
        return this.enqueue(() => this.yieldSampler());
    }
  }

  protected startSampling(): Promise<unknown> {
    return Promise.all([this.noteMemoryUse(), this.startSampler()]);
  }

  protected async takeNext(): Promise<void> {
    if (now() - this.since >= this.pace.periodMs) {
      await this.read({ isLast: false });
    }
  }

  protected async takeLast(access: ThreadAccess | undefined): Promise<void> {
    try {
      await access?.beginLeaving?.(this.connection);
      if (!this.settings.isLogged) {
        // The reading's collection takes the scripts of modules that have ended, and their names.
        await this.scripts.glance({ staysOn: false });
      }
      await this.read({ isLast: true });
      await this.scripts.settleAll();
      this.writeScripts();
    } finally {
      await access?.leave(this.connection);
    }
  }

  /** A thread has one sampler, and a program that starts it must find it as in a plain run. */
  private async yieldSampler(): Promise<void> {
    await this.read({ isLast: true });
    this.hasYielded = true;
    this.warn(
      `The program started V8's heap sampler itself in thread "${this.facts.name}", so that thread's memory was measured only up to then; record it without its own heap profile.`,
    );
  }

  private startSampler(): Promise<void> {
    const keepsDead = this.measure === 'allocations';
    return this.connection.post('HeapProfiler.startSampling', {
      samplingInterval: this.pace.intervalBytes,
      includeObjectsCollectedByMajorGC: keepsDead,
      includeObjectsCollectedByMinorGC: keepsDead,
    });
  }

  /** The thread serves the three messages in one go, so the program allocates nothing in between. */
  private async read({ isLast }: { isLast: boolean }): Promise<void> {
    if (this.hasYielded) {
      return;
    }
    const { connection, pace, since } = this;
    const restarts = this.measure === 'allocations' && !isLast;
    const { intervalBytes } = pace;
    const time = now();
    const taken = connection.post(
      restarts || isLast ? 'HeapProfiler.stopSampling' : 'HeapProfiler.getSamplingProfile',
    );
    const noted = this.noteMemoryUse(time);
    pace.startRound();
    const [{ profile }] = await Promise.all([taken, noted, restarts && this.startSampler()]);
    this.since = time;
    const tookMs = now() - time;

    const heap = await this.pack(profile, intervalBytes);
    this.settings.journal.write({
      type: 'heap',
      thread: this.facts.thread,
      since,
      time,
      intervalBytes,
      heap,
    });
    pace.learn({ heap, intervalBytes, spanMs: time - since, tookMs });
  }

  private async pack(
    profile: HeapProfile,
    intervalBytes: number,
  ): Promise<ReturnType<typeof packHeap>> {
    const { scripts, settings } = this;
    const tree = asCallTree(profile, settings.isHeatlineUrl);
    if (!settings.isLogged) {
      scripts.note(tree);
      if (scripts.hasUrgentScripts && !this.isCollectingCoverage && this.budget.allows([])) {
        await this.budget.spend(() => scripts.glance({ staysOn: false }));
      }
      this.writeScripts();
    }
    return packHeap(tree, profile.samples, intervalBytes);
  }

  private writeScripts(): void {
    for (const script of this.scripts.takeNews()) {
      this.settings.journal.write({ type: 'script', thread: this.facts.thread, ...script });
    }
  }

  private async noteMemoryUse(time: number = now()): Promise<void> {
    const { thread } = this.facts;
    const use = await readMemoryUse(this.connection, thread === MAIN_THREAD);
    this.settings.journal.write({ type: 'memory', thread, use: { time, ...use } });
  }
}

/** In milliseconds since 1970, on a clock that is never set back. */
function now(): number {
  return performance.timeOrigin + performance.now();
}
