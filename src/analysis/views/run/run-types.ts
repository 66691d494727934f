/** What the views of a run as a whole give. */
import type { MeasureName } from '../../../catalog/measures';
import type { Category } from '../../../model/categories';
import type { Knowledge, Metric, RunInfo, ScriptIndex, ThreadIndex } from '../../../model/profile';
import type { OwnLines } from '../cost/cost-types';
import type { Basis, Figure, GapFigure, NamedFigure, SourcePlace } from '../figure-types';
import type { FunctionRow } from '../functions/function-types';
import type { LineRow } from '../lines/line-types';
import type { TreeRow } from '../trees/tree-types';

export interface TimelineQuery {
  buckets: number;
  by: 'category' | 'state';
}

/** Always the whole run, so that a chosen range can be drawn on it. */
export interface Timeline {
  metric: Metric;
  durationMs: number;
  /** Values per bucket in the metric's unit. For time, value ÷ bucket length is cores in use. */
  series: { name: string; values: number[] }[];
  /** In a memory run. */
  memory: MemoryCurve[];
}

/** The bytes in use in each bucket. Heap and external memory are read after a collection. */
export interface MemoryCurve {
  part: 'heapUsed' | 'external' | 'rss';
  values: number[];
}

/** A known cause of slowness or of growth that the run shows. `figure` is its evidence. */
export interface Finding {
  kind:
    | 'react-development-build'
    | 'regular-expression'
    | 'repeated-deoptimisation'
    | 'synchronous-io'
    | 'start-up'
    | 'growth';
  /** Whole sentences, without the figures. */
  text: string;
  figure: Figure;
  /** The own line that led to the largest part, and that part. Some findings have a place alone. */
  from: (SourcePlace & { endLine: number | null; figure: Figure | null }) | null;
}

/** A reason to record again with another measure, as a whole sentence. */
export interface Offer {
  measure: MeasureName;
  sentence: string;
}

export interface Summary {
  basis: Basis;
  offers: Offer[];
  ownLines: OwnLines;
  /** The largest first. Only sampled time and retained memory have any. */
  findings: Finding[];
  /** Each is named by its `Category`. */
  categories: NamedFigure[];
  /** Outermost first. Empty without stacks. */
  hotPath: TreeRow[];
  functions: FunctionRow[];
  lines: LineRow[];
  /** Idle time is listed with a share of 0. */
  states: NamedFigure[];
  /** The large parts of own code's cost, or else of the run, that have no line. */
  gaps: GapFigure[];
  /** Why the user's own code has no samples, if it has none. */
  whyNoOwnCode: string | null;
}

export interface ScriptRef {
  script: ScriptIndex;
  file: string;
  localPath: string | null;
  candidates: string[];
  category: Category;
  hasText: boolean;
  /** `null` unless the file ran in several versions. */
  version: FileVersion | null;
}

export interface FileVersion {
  /** From 1 for the oldest to `count` for the newest. */
  number: number;
  count: number;
  /** When it began to run, from the start of the run. */
  sinceMs: number;
}

/** What the views can give in some of a run's metrics. */
export interface MeasurementFacts {
  metrics: Metric[];
  knows: Knowledge;
  hasLineTotals: boolean;
  hasEntryPoints: boolean;
}

export interface Overview {
  run: RunInfo;
  warnings: string[];
  /** Of all measurements. */
  metrics: Metric[];
  measurements: MeasurementFacts[];
  durationMs: number;
  hasMachineCode: boolean;
  threads: {
    thread: ThreadIndex;
    name: string;
    process: string | null;
    pid: number | null;
    nodeVersion: string | null;
  }[];
  regions: { region: number; title: string; thread: ThreadIndex; durationMs: number }[];
  scripts: ScriptRef[];
}
