/** What the views of lines give, down to machine code. */
import type { Category } from '../../../model/categories';
import type { Metric, ScriptIndex } from '../../../model/profile';
import type {
  Basis,
  Figure,
  FigureName,
  FunctionRef,
  NamedFigure,
  SourcePlace,
} from '../figure-types';
import type { CallRow, Calls, FunctionRow } from '../functions/function-types';
import type { DeoptRow, EntryPointRow } from '../runtime/runtime-types';

export interface LineRow {
  script: ScriptIndex;
  file: string;
  line: number;
  /** The last line that the figures may belong to: past `line` if only the statement is known. */
  endLine: number;
  /** The function with the most heat on this line. */
  functionId: number;
  name: string;
  category: Category;
  /** The line's text, trimmed and shortened. Tables fill it in where the run has the source. */
  text?: string;
  /** `null` outside own code. */
  cost: Figure | null;
  /** Whether some of the cost was not recorded at this line, but follows from the source. */
  inferred: boolean;
  self: Figure;
  /** `null` unless every frame has a position. */
  total: Figure | null;
}

/** The largest shares of any line in the whole run, which the colours are proportional to. */
export type HottestShare = Record<FigureName, number>;

export interface FunctionDetails extends Calls {
  /** `null` if the run has no text for it. A very long function is cut to its hottest part. */
  source: { firstLine: number; lines: string[] } | null;
  hottestShare: HottestShare;
  lines: LineRow[];
}

export interface ScriptHeat {
  basis: Basis;
  /** In order of line. A block may hold the lines of later rows. */
  lines: LineRow[];
  functions: FunctionRow[];
  deopts: DeoptRow[];
  /** On hot lines with several sampled positions: where the hottest expression starts. */
  hotExpressions: { line: number; column: number; shareOfLine: number }[];
  hottestShare: HottestShare;
}

export interface LineDetails {
  basis: Basis;
  line: LineRow;
  function: FunctionRow;
  /** As in `OwnLineRow`. Empty outside own code. */
  costParts: NamedFigure[];
  /** Of the function. */
  callers: CallRow[];
  /** Of this line. Empty unless every frame has a position. */
  callees: CallRow[];
  entryPoints: Omit<EntryPointRow, 'callers'>[];
  /** The line's figures in each metric. */
  metrics: { metric: Metric; cost: Figure | null; self: Figure }[];
}

export interface AssemblyStatement extends SourcePlace {
  text: string;
  instructions: { offset: number; text: string; self: Figure }[];
}

export interface AssemblyVersion {
  function: FunctionRef;
  tier: string;
  self: Figure;
  statements: AssemblyStatement[];
}

export interface Assembly {
  basis: Basis;
  /** The hottest first. */
  versions: AssemblyVersion[];
}
