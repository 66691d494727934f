import { LOOKS, type Comparison, type ComparisonOptions, type Side } from '../engine/engine';
import { InputError } from '../model/input-error';
import type { Progress } from '../model/progress';
import type { Invocation } from '../record/launchers/launcher';
import type { RecordingRequest, Review } from '../record/recording';

export const DEFAULT_BUDGET: Budget = { runs: 30, seconds: 300 };
/** The false-alarm rate is shared out among the looks up to here. */
export const MOST_ROUNDS = Math.max(...LOOKS);

export interface Budget {
  /** Of each side, with any earlier ones. */
  runs: number;
  /** For recording. Copying and preparing do not count. */
  seconds: number;
}

/** `signal` ends it early. If any round is complete by then, there is a result all the same. */
export interface AgainstRequest extends Invocation, Progress {
  /** A git revision, or the folder of another version. */
  against: string;
  /** A command line that builds a side, run once in each. */
  prepare?: string;
  /** Files and folders of the working tree that both sides get, from `cwd`. */
  share?: string[];
  /** What the caller's user knows `prepare` and `share` as, for messages. */
  names: { prepare: string; share: string };
  title: string;
  recording: Pick<RecordingRequest, 'collector' | 'measures' | 'options'>;
  /** Sees each sound run before it is saved. */
  review?: Review;
  /** The verdict that is waited for. */
  comparison: ComparisonOptions;
  budget: Budget;
  /** Where a side's run of a round, from 1, is kept as soon as that is complete. Without it, none is. */
  keep?: (side: Side, round: number) => string;
  /** The runs of an earlier result. They count on, unless a version or the command has changed. */
  earlier?: Record<Side, string[]>;
  /** Takes what the command and `prepare` print. */
  onOutput?: (text: string) => void;
}

export interface AgainstResult {
  comparison: Comparison;
  /** Such as `main (1a2b3c4)`. */
  baselineName: string;
  /** Each side has this many runs. */
  rounds: number;
  /** How many of them are the `earlier` ones. */
  earlierRounds: number;
  ending: 'settled' | 'withheld' | 'out of runs' | 'out of time' | 'cancelled';
}

/** The command names a file that the baseline does not have. Sharing it is the way out. */
export class MissingFileError extends InputError {
  constructor(
    message: string,
    readonly file: string,
  ) {
    super(message);
  }
}
