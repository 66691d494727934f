/** What the views take and give. All of it is plain data that survives JSON. */
import type { Category } from '../model/categories';
import type { Knowledge, Metric, RunInfo, ScriptIndex, ThreadIndex } from '../model/profile';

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
}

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

export interface FunctionRow extends FunctionRef {
  endLine: number | null;
  self: Figure;
  /** `null` without stacks. */
  total: Figure | null;
  /** Self figures per compiler tier, for a recompiled function; otherwise empty. */
  tiers: NamedFigure[];
  /** Self figures that have no line, by reason, such as `inlined code, line unknown`. */
  unplaced: NamedFigure[];
}

export interface LineRow {
  script: ScriptIndex;
  file: string;
  line: number;
  /** The function with the most heat on this line. */
  functionId: number;
  name: string;
  category: Category;
  /** The line's text, trimmed and shortened. Tables fill it in where the run has the source. */
  text?: string;
  self: Figure;
  /** `null` unless every frame has a position. */
  total: Figure | null;
}

export interface GroupRow {
  /** A file or a package. */
  name: string;
  script: ScriptIndex | null;
  category: Category;
  self: Figure;
  total: Figure | null;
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
  /** `self` if absent. */
  sortBy?: 'self' | 'total' | 'name' | 'file';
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
  /** The names of the calls merged into this row, in order. Its children are the last one's. */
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
  /** Marks the functions whose name or file contains this, in any letter case. */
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

export interface Summary {
  basis: Basis;
  /** Each is named by its `Category`. */
  categories: NamedFigure[];
  /** Outermost first. Empty without stacks. */
  hotPath: TreeRow[];
  functions: FunctionRow[];
  lines: LineRow[];
  /** Idle time is listed with a share of 0. */
  states: NamedFigure[];
  /** The share in inlined code whose line is unknown, which the precise collector would place. */
  unplacedInlinedShare: number;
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
export interface HottestShare {
  self: number;
  total: number;
}

export interface FunctionDetails extends Calls {
  /** `null` if the run has no text for it. A very long function is cut to its hottest part. */
  source: { firstLine: number; lines: string[] } | null;
  hottestShare: HottestShare;
  lines: LineRow[];
}

export interface ScriptHeat {
  basis: Basis;
  /** In order of line. */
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
  /** Of the function. */
  callers: CallRow[];
  /** Of this line. Empty unless every frame has a position. */
  callees: CallRow[];
  entryPoints: Omit<EntryPointRow, 'callers'>[];
  /** The line's self figure in each metric. */
  metrics: { metric: Metric; self: Figure }[];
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
}

export interface Overview {
  run: RunInfo;
  knows: Knowledge;
  warnings: string[];
  metrics: Metric[];
  durationMs: number;
  hasEntryPoints: boolean;
  hasMachineCode: boolean;
  threads: { thread: ThreadIndex; name: string; process: string | null; pid: number | null }[];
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
  summary: { query: NoQuery; answer: Summary };
  /** Whole sentences on why the lines that have heat may not be what the user expects. */
  cautions: { query: NoQuery; answer: string[] };
  timeline: { query: TimelineQuery; answer: Timeline };
  functions: { query: TableQuery; answer: Page<FunctionRow> };
  /** `ofProgram` keeps the user's own code, or the dependencies if that has next to no heat. */
  lines: { query: TableQuery & { ofProgram?: boolean }; answer: Page<LineRow> };
  groups: { query: TableQuery & { by: 'file' | 'package' }; answer: Page<GroupRow> };
  tree: { query: TreeQuery; answer: TreePage };
  /** The keys to expand, from the root or from a node. The last is the row to reveal. */
  hotPath: {
    query: TreeShape & { expanded: string[]; from?: string };
    answer: { keys: string[]; rowIndex: number };
  };
  flame: { query: FlameQuery; answer: FlameGraph };
  /** Of the hottest function if none is given, and `null` if the selection has none. */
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
  scriptHeat: { query: { script: ScriptIndex }; answer: ScriptHeat };
  lineDetails: { query: { script: ScriptIndex; line: number }; answer: LineDetails | null };
  checkFilter: { query: { text: string; cursor: number }; answer: FilterCheck };
}

export type ViewName = keyof Views;
export type ViewQuery<Name extends ViewName> = Views[Name]['query'];
export type ViewAnswer<Name extends ViewName> = Views[Name]['answer'];
