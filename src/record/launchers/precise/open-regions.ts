import { logEvent } from './log-event';

/** The regions that have started in this thread's log and not yet ended. */
export class OpenRegions {
  private readonly titles = new Map<number, string>();
  private lastId = 0;

  start(title: string): number {
    const id = ++this.lastId;
    this.titles.set(id, title);
    logEvent({ type: 'region-start', id, title });
    return id;
  }

  /** Whether it was open. */
  end(id: number): boolean {
    logEvent({ type: 'region-end', id });
    return this.titles.delete(id);
  }

  /** As `console.profileEnd` does: the first with that title, or without a title the latest. */
  endByTitle(title: string): void {
    const ids = [...this.titles.keys()];
    const id = title ? ids.find((open) => this.titles.get(open) === title) : ids.at(-1);
    if (id !== undefined) {
      this.end(id);
    }
  }

  /** Gives their titles. */
  endAll(): string[] {
    const titles = [...this.titles.values()];
    [...this.titles.keys()].forEach((id) => this.end(id));
    return titles;
  }
}
