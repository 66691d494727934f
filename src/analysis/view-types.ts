/** What the views take and give. All of it is plain data that survives JSON. */
import type { ScriptIndex } from '../model/profile';
import type { OwnLines } from './views/cost/cost-types';
import type { FigureName, NamedFigure, Page, PageQuery, TableQuery } from './views/figure-types';
import type { CallRow, Calls, FunctionRow, GroupRow } from './views/functions/function-types';
import type { FunctionDetails, LineDetails, LineRow, ScriptHeat } from './views/lines/line-types';
import type { Overview, ScriptRef, Summary, Timeline, TimelineQuery } from './views/run/run-types';
import type { DeoptRow, EntryPointRow, ThreadRow } from './views/runtime/runtime-types';
import type {
  FlameGraph,
  FlameQuery,
  TreePage,
  TreeQuery,
  TreeShape,
} from './views/trees/tree-types';
import type { BlockRow, Waits, WaitsQuery } from './views/waits/wait-types';

export type * from './views/cost/cost-types';
export type * from './views/figure-types';
export type * from './views/functions/function-types';
export type * from './views/lines/line-types';
export type * from './views/run/run-types';
export type * from './views/runtime/runtime-types';
export type * from './views/trees/tree-types';
export type * from './views/waits/wait-types';
export type { Category } from '../model/categories';
export type { Knowledge, Metric, RunInfo } from '../model/profile';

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
