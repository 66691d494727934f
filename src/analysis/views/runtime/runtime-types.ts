/** What the views of threads, C++ entry points and deoptimisations give. */
import type { ThreadIndex } from '../../../model/profile';
import type { FunctionRef, NamedFigure, SourcePlace } from '../figure-types';

export interface ThreadRow extends NamedFigure {
  thread: ThreadIndex;
}

export interface EntryPointRow extends NamedFigure {
  /** In plain words, for the common ones. */
  explanation: string | null;
  /** The hottest lines that called it. `name` is the calling function. */
  callers: (SourcePlace & NamedFigure)[];
}

export interface DeoptRow extends FunctionRef {
  /** `line` and `column` are where the optimised code gave up. */
  column: number | null;
  reason: string;
  explanation: string;
  count: number;
  /** Whether the function takes enough of the run to be worth a diagnostic. */
  hot: boolean;
}
