import type { ProfileBuilder } from '../../../model/profile-builder';
import { SamplerTicks } from '../../v8-log/allocations/sampler-ticks';
import type { CodeTracker } from '../../v8-log/code/code-tracker';
import type { NativeSymbols } from '../../v8-log/native/native-symbols';
import { describeNode } from '../../v8-log/folder/describe-launch';
import type { ThreadMark } from '../../v8-log/folder/thread-mark';
import type { TickListener } from '../../v8-log/ticks/tick';
import type { ThreadHeap } from './thread-heap';

/** Brings each thread's log together with what the journal says of that thread's heap. */
export class LoggedHeaps {
  hasAny = false;
  /** Logs whose thread has not shown in a journal yet. */
  private readonly unmatched = new Map<SamplerTicks, ThreadMark>();

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly heapOf: (mark: ThreadMark) => ThreadHeap | undefined,
    /** Without it, the logs give only the texts of the scripts. */
    private readonly wantsLines: boolean,
  ) {}

  listenTo(log: CodeTracker, symbols: NativeSymbols): TickListener {
    const ticks = new SamplerTicks(this.builder, symbols, log);
    return {
      onTick: (tick) => this.wantsLines && ticks.onTick(tick),
      settle: async () => {
        await ticks.settle();
        if (log.mark) {
          this.unmatched.set(ticks, log.mark);
          this.match();
          describeNode(this.builder, log);
        }
      },
      end: () => {
        if (log.mark) {
          this.heapOf(log.mark)?.resolve();
        }
        ticks.release();
      },
    };
  }

  match(): void {
    for (const [ticks, mark] of this.unmatched) {
      const heap = this.heapOf(mark);
      if (heap) {
        heap.ticks = ticks;
        this.hasAny = true;
        this.unmatched.delete(ticks);
      }
    }
  }
}
