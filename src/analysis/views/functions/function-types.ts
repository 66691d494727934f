/** What the views of functions, files and packages give. */
import type { Category } from '../../../model/categories';
import type { ScriptIndex } from '../../../model/profile';
import type { Basis, Figure, FunctionRef, GapFigure, NamedFigure } from '../figure-types';

export interface FunctionRow extends FunctionRef {
  endLine: number | null;
  /** `null` outside own code. */
  cost: Figure | null;
  self: Figure;
  /** `null` without stacks. */
  total: Figure | null;
  /** Self figures per compiler tier, for a recompiled function; otherwise empty. */
  tiers: NamedFigure[];
  /** The parts of `self` and of `cost` that have no line. */
  unplaced: GapFigure[];
  unplacedCost: GapFigure[];
}

export interface GroupRow {
  /** A file or a package. */
  name: string;
  script: ScriptIndex | null;
  category: Category;
  /** `null` outside own code. */
  cost: Figure | null;
  self: Figure;
  total: Figure | null;
}

/** A caller or callee. `total` is the part that passed through calls between the two. */
export interface CallRow extends FunctionRef {
  total: Figure;
}

export interface Calls {
  basis: Basis;
  function: FunctionRow;
  callers: CallRow[];
  callees: CallRow[];
}
