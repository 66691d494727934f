/** What the views take and give. All of it is plain data that survives JSON. */
import type { MeasureName } from '../catalog/measures';
import type { Category } from '../model/categories';
import type { Knowledge, Metric, RunInfo, ScriptIndex, ThreadIndex } from '../model/profile';
import type { BlockRow, Waits, WaitsQuery } from './views/waits/wait-types';

export type * from './views/waits/wait-types';
export type { Category, Knowledge, Metric, RunInfo };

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

export interface OwnLineRow extends LineRow {
  /** Where the cost went, the largest part first: a package, `Node`, a builtin or `this line`. */
  costParts: NamedFigure[];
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

/** A part of the run that is under none of the user's lines. */
export interface ElsewhereRow extends NamedFigure {
  /**
   * `function` is an own function's cost that has no line. `version` is a hidden file version's.
   */
  kind: 'function' | 'version' | 'package' | 'loading' | 'gc' | 'node' | 'other';
  place: SourcePlace | null;
  /** What it is or what to do about it, in whole sentences. */
  note: string | null;
}

/** `onLines` and `elsewhere` add up to the selection, whatever the filter and the page. */
export interface OwnLines extends Page<OwnLineRow> {
  onLines: Figure;
  /** The largest first. */
  elsewhere: ElsewhereRow[];
}

/** A caller or callee. `total` is the part that passed through calls between the two. */
export interface CallRow extends FunctionRef {
  total: Figure;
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

export interface TreeShape {
  direction: 'top-down' | 'bottom-up';
  /** Hide nodes whose share is under this. */
  trimPercent?: number;
  /** Merge a node into its parent when their totals differ by less than this much of the parent's. */
  foldPercent?: number;
  /** Charge frames of these categories to their callers. */
  foldCategories?: Category[];
  /** Show the C++ function that was called under the JavaScript that called it. */
  entryPoints?: boolean;
}

export interface TreeQuery extends TreeShape, PageQuery {
  /** The keys of the open nodes. */
  expanded: string[] | 'all';
}

export interface TreeRow extends FunctionRef {
  /** Made from the path of functions, so it stays the same when the selection changes. */
  key: string;
  /** 0 for an outermost row. */
  depth: number;
  /** The parent's index among the rows of all pages. */
  parentRow: number | null;
  hasChildren: boolean;
  expanded: boolean;
  /** The names of the calls merged into this row, in order. Their other calls are its children. */
  folded: string[];
  self: Figure;
  total: Figure;
}

export interface TreePage extends Page<TreeRow> {
  hidden: { trimmedNodes: number; trimmedShare: number; foldedNodes: number };
}

export interface FlameQuery extends Pick<TreeShape, 'foldCategories' | 'entryPoints'> {
  /** The key of the node that fills the width. */
  zoom?: string;
  /** How many rows of boxes to give, from the top. All if absent. */
  rows?: number;
  /**
   * Marks the functions whose name, package or file name contains this, in any letter case.
   * Text with a slash is looked for in the file's whole path.
   */
  search?: string;
}

export interface FlameBox extends FunctionRef {
  key: string;
  depth: number;
  /** Fractions of the width. The zoomed node's callers span all of it. */
  start: number;
  width: number;
  self: Figure;
  total: Figure;
  matches: boolean;
}

export interface FlameGraph {
  basis: Basis;
  /** Parents first. Boxes too narrow to draw are left out. */
  boxes: FlameBox[];
  /** The share of samples with a search match on the stack. */
  matchedShare: number | null;
}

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

export interface Calls {
  basis: Basis;
  function: FunctionRow;
  callers: CallRow[];
  callees: CallRow[];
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

export interface FilterCheck {
  /** `column` is 1-based. */
  error: { message: string; column: number } | null;
  /** Each completion replaces the text from this 0-based offset up to the cursor. */
  replaceFrom: number;
  completions: string[];
}

type NoQuery = Record<string, never>;

/** Every view by name. One that a profile cannot give throws an `InputError` that says why. */
export interface Views {
  overview: { query: NoQuery; answer: Overview };
  /** The overview's scripts, with only the chosen version of each file. */
  shownScripts: { query: NoQuery; answer: ScriptRef[] };
  summary: { query: NoQuery; answer: Summary };
  /** Whole sentences on why the lines that have heat may not be what the user expects. By cost if no figure is named. */
  cautions: { query: { figure?: FigureName }; answer: string[] };
  /** Own code, each package, garbage collection and the like, the largest first. They add up. */
  spending: { query: NoQuery; answer: NamedFigure[] };
  timeline: { query: TimelineQuery; answer: Timeline };
  functions: { query: TableQuery; answer: Page<FunctionRow> };
  /** `ofProgram` keeps the user's own code, or the dependencies if that has next to no heat. */
  lines: { query: TableQuery & { ofProgram?: boolean }; answer: Page<LineRow> };
  /** By cost unless the query says otherwise. */
  ownLines: { query: TableQuery; answer: OwnLines };
  groups: { query: TableQuery & { by: 'file' | 'package' }; answer: Page<GroupRow> };
  tree: { query: TreeQuery; answer: TreePage };
  /** The keys to expand, from the root or from a node. The last is the row to reveal. */
  hotPath: {
    query: TreeShape & { expanded: string[]; from?: string };
    answer: { keys: string[]; rowIndex: number };
  };
  flame: { query: FlameQuery; answer: FlameGraph };
  /** Of the costliest function if none is given, and `null` if the selection has none. */
  calls: { query: { functionId?: number }; answer: Calls | null };
  /** Of all the functions with this name together. */
  callsByName: {
    query: PageQuery & { name: string; side: 'callers' | 'callees' };
    answer: Page<CallRow>;
  };
  functionDetails: { query: { functionId?: number }; answer: FunctionDetails | null };
  states: { query: PageQuery; answer: Page<NamedFigure> };
  threads: { query: PageQuery; answer: Page<ThreadRow> };
  entryPoints: { query: PageQuery; answer: Page<EntryPointRow> };
  deopts: { query: PageQuery; answer: Page<DeoptRow> };
  /** In the run's waits, whichever metric the selection names. */
  waits: { query: WaitsQuery; answer: Waits };
  /** The stretches in which an event loop did not turn, the longest first. Always in time. */
  blocks: { query: PageQuery; answer: Page<BlockRow> };
  scriptHeat: { query: { script: ScriptIndex }; answer: ScriptHeat };
  /** Of the row at this line, or else of the innermost block that holds it, if the filter keeps it. */
  lineDetails: { query: { script: ScriptIndex; line: number }; answer: LineDetails | null };
  checkFilter: { query: { text: string; cursor: number }; answer: FilterCheck };
}

export type ViewName = keyof Views;
export type ViewQuery<Name extends ViewName> = Views[Name]['query'];
export type ViewAnswer<Name extends ViewName> = Views[Name]['answer'];
