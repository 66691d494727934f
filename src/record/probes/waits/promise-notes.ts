/** What the tracker knows of each promise. No note refers to a promise, so none is kept alive. */
import type { Site } from './call-sites';
import type { Draw } from './wait-sampler';

/** One run of an async function from its first `await` to its end, or one chain of `.then`. */
export interface Call {
  /** The id of the promise that its first `await` or `.then` made. */
  id: number;
  functionKey: string;
  since: number;
}

/** The own call whose end settled a promise, directly or through libraries. */
export interface Source {
  call: number;
  since: number;
  until: number;
}

/** A link that own code made. */
export interface Wait {
  id: number;
  site: Site;
  call: Call;
  start: number;
  idleBefore: number;
  /** The journal has it as open, so it must be told of the end. */
  isAnnounced: boolean;
}

/** A promise that is made from another, by `await` or by `.then`, is called a link. */
export class PromiseNote {
  /** Resolving with another promise counts once then, and once more when that one settles. */
  resolutions = 0;
  source: Source | undefined;
  /** For a link, the promise that it waits for. It is dropped when the wait is over. */
  parent: PromiseNote | undefined;
  parentResolutionsAtStart = 0;
  start = 0;
  wait: Wait | undefined;
  /** The link that follows this one in a chain of own `.then`. */
  next: PromiseNote | undefined;
  /** Only while waits are sampled. */
  draw: Draw | undefined;

  /** Ids rise in the order in which promises are made. */
  constructor(readonly id: number) {}
}

/** A subclass puts its private fields on the object that this gives. */
class Adopter {
  constructor(target: object) {
    return target;
  }
}

/** A private field is as quick as a property, and neither `util.inspect` nor reflection shows it. */
export class Noted extends Adopter {
  readonly #note: PromiseNote;

  private constructor(promise: object, note: PromiseNote) {
    super(promise);
    this.#note = note;
  }

  static attach(promise: object, note: PromiseNote): void {
    new Noted(promise, note);
  }

  /** `undefined` for a promise that is older than the hooks. */
  static noteOf(promise: object): PromiseNote | undefined {
    return #note in promise ? promise.#note : undefined;
  }
}
