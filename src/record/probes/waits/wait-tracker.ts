/**
 * Turns V8's promise hooks into waits. Each `await x` and `x.then()` makes a link, a promise whose
 * parent is `x`, and V8 runs the link's reaction when `x` has settled. The time between is a wait,
 * unless `x` had settled already.
 */
import type { HookCallbacks } from 'node:v8';
import { idleSoFar, now } from '../thread-clock';
import type { CallSites, Site } from './call-sites';
import { Noted, PromiseNote, type Source, type Wait } from './promise-notes';
import type { Draw, WaitSampler } from './wait-sampler';
import type { WaitWriter } from './wait-writer';

export class WaitTracker {
  promiseCount = 0;
  /** The link whose reaction is running. */
  private running: PromiseNote | undefined;
  /** What a library's reaction passes on to the promises that it settles. */
  private passedSource: Source | undefined;
  private draw: Draw | undefined;
  private lastMade: PromiseNote | undefined;

  constructor(
    private readonly sites: CallSites,
    private readonly sampler: WaitSampler,
    private readonly writer: WaitWriter,
  ) {}

  /** An error in a hook would end the program. The likely one is a stack that is nearly full. */
  hooks(): HookCallbacks {
    const init = (promise: Promise<unknown>, parent?: Promise<unknown>): void => {
      try {
        const link = this.addPromise(promise, parent);
        const site = link && this.sites.under(init);
        if (link && site) {
          this.begin(link, site);
        }
      } catch {
        // This one wait is lost.
      }
    };
    const onNote = (step: (note: PromiseNote) => void) => (promise: Promise<unknown>) => {
      try {
        const note = Noted.noteOf(promise);
        if (note) {
          step(note);
        }
      } catch {
        // As above.
      }
    };
    return {
      init,
      before: onNote((note) => this.beforeReaction(note)),
      after: onNote((note) => this.afterReaction(note)),
      settled: onNote((note) => this.resolved(note)),
    };
  }

  /** Gives the note of a link whose line is to be looked up. */
  private addPromise(promise: object, parentPromise?: object): PromiseNote | undefined {
    const note = new PromiseNote(++this.promiseCount);
    Noted.attach(promise, note);
    this.lastMade = note;
    const parent = parentPromise && Noted.noteOf(parentPromise);
    if (!parent) {
      return undefined;
    }
    note.parent = parent;
    note.parentResolutionsAtStart = parent.resolutions;
    note.start = now();
    if (parent.wait?.site.kind === 'await') {
      // V8 first wraps a value that is no promise. The wrapper looked like the link, and this is it.
      note.wait = parent.wait;
      note.draw = parent.draw;
      parent.wait = parent.parent = undefined;
      return undefined;
    }
    note.draw = this.draw = this.sampler.drawFor(this.draw, note.start);
    return note.draw?.isFollowed === false ? undefined : note;
  }

  private begin(link: PromiseNote, site: Site): void {
    const { id, parent } = link;
    // The look at the stack has taken a moment, which is no part of the wait.
    const start = (link.start = now());
    const { functionKey } = site;
    const wait: Wait = {
      id,
      site,
      call: { id, functionKey, since: start },
      start,
      idleBefore: idleSoFar(),
      isAnnounced: false,
    };
    link.wait = wait;
    const earlier = parent?.wait;
    const isChained = parent?.id === id - 1 && earlier?.site.functionKey === functionKey;
    if (isChained && site.kind !== 'await') {
      // In `a.then(f).then(g)`, the wait for `g` starts when `f` has run.
      wait.call = earlier.call;
      parent.next = link;
      return;
    }
    if (isChained) {
      this.dropAwaitedLinks(parent, site);
    }
    this.writer.opened(wait);
  }

  /** `await a.then(f).catch(g)` is one wait. Only a `.then` on another line keeps its own. */
  private dropAwaitedLinks(last: PromiseNote, awaitSite: Site): void {
    for (let link = last; link.wait;) {
      const { wait, parent } = link;
      if (wait.site.kind === 'then' && wait.site.line !== awaitSite.line) {
        return;
      }
      this.writer.dropped(wait);
      link.wait = undefined;
      if (parent?.next !== link) {
        return;
      }
      link = parent;
    }
  }

  /** V8 also calls it for a promise that was resolved with another, as it starts to follow that. */
  private beforeReaction(note: PromiseNote): void {
    const { parent, wait } = note;
    this.running = note;
    this.lastMade = undefined;
    this.passedSource = parent?.source;
    this.draw = note.draw;
    note.parent = undefined;
    if (!parent || (!wait && !note.draw)) {
      return;
    }
    const end = now();
    const hasWaited = parent.resolutions > note.parentResolutionsAtStart;
    const weight = hasWaited ? this.sampler.weigh(note.draw, end - note.start) : 0;
    if (wait && hasWaited) {
      this.sampler.keptWaits++;
      this.writer.ended(wait, { end, weight, source: parent.source });
    } else if (wait) {
      this.writer.dropped(wait);
    }
  }

  private afterReaction(note: PromiseNote): void {
    const { wait, next } = note;
    // A function that goes on to its next `await` does that last of all.
    const following = this.lastMade?.wait;
    const isAwait = wait?.site.kind === 'await' && following?.site.kind === 'await';
    if (isAwait && following.site.functionKey === wait.site.functionKey) {
      following.call = wait.call;
    }
    if (next?.wait) {
      next.parentResolutionsAtStart = note.resolutions;
      next.start = next.wait.start = now();
      next.wait.idleBefore = idleSoFar();
      this.writer.opened(next.wait);
    }
    note.wait = note.next = undefined;
    this.running = this.passedSource = this.draw = this.lastMade = undefined;
  }

  private resolved(note: PromiseNote): void {
    note.resolutions++;
    const source = this.sourceFor(note);
    if (source) {
      const since = note.source?.since ?? Infinity;
      note.source = since < source.since ? { ...source, since } : source;
    }
  }

  private sourceFor(note: PromiseNote): Source | undefined {
    const call = this.running?.wait?.call;
    if (!call) {
      return this.passedSource;
    }
    // A call's own promise is older than its first link. A younger one is another caller's, such as
    // that of the next in line for a lock, whose wait this call does not explain.
    const isOwnPromise = note.id < call.id || note === this.running;
    return isOwnPromise ? { call: call.id, since: call.since, until: now() } : undefined;
  }
}
