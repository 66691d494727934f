/** What every view takes and gives: a selection, figures, places and pages. */
import type { Category } from '../../model/categories';
import type { Metric, ScriptIndex, ThreadIndex } from '../../model/profile';

/** The part of a run that the gutter, the lenses, the report and the CLI all look at. */
export interface Selection {
  /** All of them if absent. */
  threads?: ThreadIndex[];
  /** A named region, in place of the threads. */
  region?: number;
  /** From the start of the run. `toMs` itself is left out. */
  fromMs?: number;
  toMs?: number;
  /** Chooses rows. It changes no figure, except that `thread` narrows the threads. */
  filter?: string;
  metric?: string;
  /** By file, the number of the version to show. The newest if absent, or if there is none such. */
  versions?: Record<string, number>;
}

/** Cost charges each sample to the innermost frame of own code on its stack. */
export type FigureName = 'cost' | 'self' | 'total';

export interface Figure {
  /** `null` if the profile gives only sums. */
  samples: number | null;
  /** In the unit of the selected metric. */
  value: number;
  /** From 0 to 1, of everything in the selected threads and time except idle time. */
  share: number;
}

/** Every answer says what its figures are a part of, and where they are estimates. */
export interface Basis {
  metric: Metric;
  /** Idle samples included. */
  totalSamples: number | null;
  idleSamples: number | null;
  /** The value that a share of 1 stands for. */
  busyValue: number;
  notes: string[];
}

export interface SourcePlace {
  script: ScriptIndex | null;
  file: string | null;
  line: number | null;
}

export interface FunctionRef extends SourcePlace {
  /** Holds for as long as the run is open and not live. */
  functionId: number;
  /** Never empty: anonymous and unnamed native code get a label. */
  name: string;
  category: Category;
  package: string | null;
}

export interface NamedFigure extends Figure {
  name: string;
}

/** A figure that has no line. Its name is the reason, such as `inlined code, line unknown`. */
export interface GapFigure extends NamedFigure {
  /** What to do next, as a whole sentence. */
  advice: string;
  /** Whether that is to record the same command with the precise collector. */
  wantsPrecise: boolean;
}

export interface PageQuery {
  offset?: number;
  /** All rows if absent. */
  limit?: number;
}

export interface TableQuery extends PageQuery {
  /** `self` if absent. Outside own code, self stands in for cost. */
  sortBy?: FigureName | 'name' | 'file';
  /** Figures run from high to low and text from A to Z, unless reversed. */
  reversed?: boolean;
}

export interface Page<Row> {
  basis: Basis;
  rows: Row[];
  /** Of all pages together. */
  rowCount: number;
}
