import { countWhile } from '../../../model/count-while';
import { NONE } from '../../../model/profile';
import type { SampleList } from '../../../model/sample-list';

export interface LoggedRegion {
  id: number;
  title: string;
  /** On the run's clock. */
  startTime: number;
  endTime: number;
}

/** Pairs the starts and ends of one thread's regions. One that never ends is left out. */
export class LoggedRegions {
  /** In the order in which they ended. */
  readonly ended: LoggedRegion[] = [];
  private readonly open = new Map<number, Omit<LoggedRegion, 'endTime'>>();

  start(id: number, title: string, startTime: number): void {
    this.open.set(id, { id, title, startTime });
  }

  /** One that has not ended is taken to last until `now`. */
  find(id: number, now: number): LoggedRegion | undefined {
    const open = this.open.get(id);
    return open ? { ...open, endTime: now } : this.ended.findLast((region) => region.id === id);
  }

  end(id: number, endTime: number): void {
    const region = this.open.get(id);
    if (region) {
      this.open.delete(id);
      this.ended.push({ ...region, endTime });
    }
  }
}

export function hasSamplesIn(whole: SampleList, region: LoggedRegion): boolean {
  return rowAt(whole, region.startTime) < rowAt(whole, region.endTime);
}

/** Fills `part` with the samples that a thread took during a region. */
export function cutRegion(whole: SampleList, region: LoggedRegion, part: SampleList): void {
  const { startTime, endTime } = region;
  const end = rowAt(whole, endTime);
  for (let source = rowAt(whole, startTime); source < end; source++) {
    const row = part.add(whole.stack.get(source), whole.time.get(source));
    part.state.set(row, whole.state.get(source));
    if (whole.entryPoint.get(source) !== NONE) {
      part.entryPoint.set(row, whole.entryPoint.get(source));
    }
  }
  part.startTime = startTime;
  part.endTime = endTime;
}

/** The first sample from that time on. */
function rowAt(samples: SampleList, time: number): number {
  return countWhile(samples.time.toArray(), (other) => other < time);
}
