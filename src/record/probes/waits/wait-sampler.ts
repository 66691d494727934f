/**
 * Finding a link's line takes about 5 µs. Every link gets that while an allowance lasts, and after
 * it only a random part, each of which then stands for skipped links of about its own length.
 */

/** In a busy server, where a look takes nearer 10 µs, this is a twentieth of the thread. */
const LOOKS_PER_MS = 4;
/** What a program may use at once, as at its start. It is earned back while there is less to do. */
const MOST_SAVED_LOOKS = 60_000;
const WINDOW_MS = 20;
/** The allowance is halved after this many waits, a third after twice as many, and so on. */
const WAITS_PER_SLOWDOWN = 1_000_000;
/**
 * Long draws keep loops whole. But the links after the last followed draw are in no figure, so
 * sparse sampling takes shorter draws, of which one is followed about once in `LINKS_BETWEEN_DRAWS`.
 */
const MOST_LINKS_PER_DRAW = 1024;
const LEAST_LINKS_PER_DRAW = 8;
const LINKS_BETWEEN_DRAWS = 8192;
/** A followed link may stand for a little more than its due, or the skipped ones would pile up. */
const CATCH_UP = 1.25;
/** Each class of length is four times the last, up to some hours. */
const LENGTH_CLASSES = 16;
/** Following a link adds some microseconds to it, which must not put it in another class. */
const FIRST_CLASS_MS = 0.03;

/** One decision for a link and those that follow from it, so that loops and nesting stay whole. */
export interface Draw {
  isFollowed: boolean;
  oneIn: number;
  linksLeft: number;
}

export class WaitSampler {
  /** When sampling first began. */
  since: number | undefined;
  sparsestOneIn = 1;
  keptWaits = 0;
  private oneIn = 1;
  private savedLooks = MOST_SAVED_LOOKS;
  private windowStart = 0;
  private linksInWindow = 0;
  /** Grows by one over `oneIn` draws. */
  private progress = 0;
  private nextFollowedAt = 0;
  /** By class of length: the skipped links that no followed one stands for yet. */
  private readonly skipped = new Float64Array(LENGTH_CLASSES);
  private readonly longestSkipped = new Float64Array(LENGTH_CLASSES);

  constructor(private readonly random: () => number) {}

  /** The longest skipped link that nothing stands for, in milliseconds. */
  get longestMissed(): number {
    return this.longestSkipped[this.skipped.findLastIndex((count) => count >= 1)] ?? 0;
  }

  /** For a new link. Without a draw, it is followed and stands for itself. */
  drawFor(inherited: Draw | undefined, now: number): Draw | undefined {
    this.linksInWindow++;
    if (now - this.windowStart >= WINDOW_MS) {
      this.adapt(now);
    }
    const { oneIn } = this;
    if (oneIn === 1) {
      this.savedLooks--;
      return undefined;
    }
    const draw = inherited && inherited.linksLeft > 0 ? inherited : this.newDraw();
    draw.linksLeft--;
    return draw;
  }

  /** How many links one that has just ended stands for. */
  weigh(draw: Draw | undefined, durationMs: number): number {
    if (!draw) {
      return 1;
    }
    const lengthClass = classOf(durationMs);
    const skipped = this.skipped[lengthClass];
    if (!draw.isFollowed) {
      this.skipped[lengthClass]++;
      this.longestSkipped[lengthClass] = Math.max(this.longestSkipped[lengthClass], durationMs);
      return 0;
    }
    // A lone long wait among a million short ones finds none of its length, and counts once.
    const others = Math.min(skipped, Math.ceil(CATCH_UP * (draw.oneIn - 1)));
    this.skipped[lengthClass] -= others;
    return 1 + others;
  }

  private newDraw(): Draw {
    const { oneIn } = this;
    const wanted = Math.round(LINKS_BETWEEN_DRAWS / oneIn);
    const linksLeft = Math.min(Math.max(wanted, LEAST_LINKS_PER_DRAW), MOST_LINKS_PER_DRAW);
    return { isFollowed: this.isNextFollowed(), oneIn, linksLeft };
  }

  /** One in each `oneIn` draws, at a random place. A coin for each draw would leave long gaps. */
  private isNextFollowed(): boolean {
    this.progress += 1 / this.oneIn;
    if (this.progress < this.nextFollowedAt) {
      return false;
    }
    this.nextFollowedAt = Math.floor(this.nextFollowedAt) + 1 + this.random();
    return true;
  }

  private adapt(now: number): void {
    const rate = LOOKS_PER_MS / (1 + Math.floor(this.keptWaits / WAITS_PER_SLOWDOWN));
    const earned = rate * (now - this.windowStart);
    const spent = this.oneIn === 1 ? 0 : this.linksInWindow;
    this.savedLooks = Math.min(MOST_SAVED_LOOKS, this.savedLooks + Math.max(0, earned - spent));
    const mustSample = this.oneIn > 1 || this.savedLooks < 0;
    this.oneIn = mustSample ? Math.ceil(this.linksInWindow / earned) : 1;
    if (this.oneIn > 1) {
      this.since ??= now;
      this.sparsestOneIn = Math.max(this.sparsestOneIn, this.oneIn);
    }
    this.windowStart = now;
    this.linksInWindow = 0;
  }
}

function classOf(durationMs: number): number {
  const lengthClass = Math.floor(Math.log2(durationMs / FIRST_CLASS_MS) / 2) + 1;
  return Math.min(Math.max(lengthClass, 0), LENGTH_CLASSES - 1);
}
