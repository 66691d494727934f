import * as fs from 'node:fs';
import type {
  EndedWait,
  OpenWait,
  WaitsEntry,
} from '../../../formats/recording/waits/waits-journal';
import { isAbsolutePath, locationOfUrl } from '../../../sources/paths/locations';
import { attempt } from '../../attempt';
import { CLOCK_ORIGIN, idleSoFar, now } from '../thread-clock';
import type { ThreadFile } from '../thread-file';
import type { Site } from './call-sites';
import type { Source, Wait } from './promise-notes';

/** This many waits between two reports are written as they end, so that a kill loses none. */
const PROMPT_WRITES = 50;
/** For a thread that never gets to its timers. */
const LARGEST_BATCH = 2000;

// Taken before the program runs, since a test may put spies in their place.
const { readFileSync } = fs;
const { stringify } = JSON;

export interface Ending {
  end: number;
  weight: number;
  source?: Source;
}

/** Moves waits to the thread's journal. */
export class WaitWriter {
  private readonly siteNumbers = new Map<Site, number>();
  private readonly seenScripts = new Set<string>();
  /** Once the journal has an open wait, only its promise refers to it, and may take it along. */
  private readonly unannounced = new Set<Wait>();
  private announcedCount = 0;
  private batch: EndedWait[] = [];
  private promptWritesLeft = PROMPT_WRITES;

  constructor(private readonly file: ThreadFile) {
    this.write({ type: 'clock', origin: CLOCK_ORIGIN });
  }

  opened(wait: Wait): void {
    this.unannounced.add(wait);
  }

  /** For a link that turned out to be no wait. */
  dropped(wait: Wait): void {
    if (wait.isAnnounced) {
      this.ended(wait, { end: wait.start, weight: 0 });
    }
    this.unannounced.delete(wait);
  }

  ended(wait: Wait, { end, weight, source }: Ending): void {
    this.unannounced.delete(wait);
    this.announcedCount -= Number(wait.isAnnounced);
    const inner = source ? source.until - Math.max(source.since, wait.start) : 0;
    this.batch.push([
      ...this.describe(wait),
      microseconds(end - wait.start),
      microseconds(idleSoFar() - wait.idleBefore),
      weight,
      source?.call ?? 0,
      microseconds(Math.max(inner, 0)),
    ]);
    if (this.promptWritesLeft-- > 0 || this.batch.length >= LARGEST_BATCH) {
      this.writeWaits([]);
    }
  }

  /** Writes all that has ended and all that is open. While a wait is open, it notes the time. */
  report(): void {
    const open = [...this.unannounced].map((wait) => this.describe(wait));
    this.unannounced.forEach((wait) => (wait.isAnnounced = true));
    this.unannounced.clear();
    this.announcedCount += open.length;
    this.promptWritesLeft = PROMPT_WRITES;
    if (this.batch.length > 0 || this.announcedCount > 0) {
      this.writeWaits(open);
    }
  }

  write(entry: WaitsEntry): void {
    this.file.append(stringify(entry));
  }

  private writeWaits(open: OpenWait[]): void {
    const ended = this.batch;
    this.batch = [];
    const [at, idle] = [microseconds(now()), microseconds(idleSoFar())];
    this.write({ type: 'waits', at, idle, ended, open });
  }

  private describe({ id, site, call, start, idleBefore }: Wait): OpenWait {
    return [id, this.numberOf(site), call.id, microseconds(start), microseconds(idleBefore)];
  }

  private numberOf(site: Site): number {
    let number = this.siteNumbers.get(site);
    if (number === undefined) {
      number = this.siteNumbers.size;
      this.keepText(site);
      this.write({ type: 'site', ...site });
      this.siteNumbers.set(site, number);
    }
    return number;
  }

  /** A script that only waits may never be sampled, and the launcher then has no text for it. */
  private keepText({ url, hash }: Site): void {
    const path = locationOfUrl(url);
    if (!this.seenScripts.has(hash) && isAbsolutePath(path)) {
      this.seenScripts.add(hash);
      const text = attempt(() => readFileSync(path, 'utf8'));
      if (text !== undefined) {
        this.write({ type: 'file', text });
      }
    }
  }
}

export function microseconds(milliseconds: number): number {
  return Math.round(1000 * milliseconds);
}
