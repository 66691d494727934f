import type {
  ComparisonAnswer,
  ComparisonOptions,
  ComparisonQuery,
  ComparisonRow,
  ComparisonSummary,
  ComparisonViewName,
} from './comparison-types';
import { lazy, RecentResults } from '../lazy';
import { pageItems } from '../views/paging';
import { ComparedSlices } from './compared-slices';
import { comparisonFlame } from './comparison-flame';
import { canCompareTotals, comparisonRows, sortRows } from './comparison-rows';
import { comparisonSummary } from './comparison-summary';
import { fileTable } from './file-table';
import { matchFiles, type FileMatching } from './match-files';
import { matchFunctions } from './match-functions';
import { comparedLines } from './line-table';
import { unknownLines, type LeftOut } from './unknown-lines';
import type { ComparedRun, DiffLines, Side, TitledRun } from './sides';

type TableName = ComparisonQuery<'table'>['table'];

const ROW_NOUNS: Record<TableName, string> = {
  functions: 'function',
  lines: 'line',
  files: 'file',
};

type Answerers = {
  [Name in ComparisonViewName]: (
    options: ComparisonOptions,
    query: ComparisonQuery<Name>,
  ) => ComparisonAnswer<Name>;
};

/** Answers any view of a comparison. Matching is done once, whatever the options. */
export class ComparedRuns {
  private readonly runs: ComparedRun[];
  private readonly files: FileMatching;
  private readonly recentRows = new RecentResults<ComparisonRow[]>(6);
  private readonly recentSlices = new RecentResults<ComparedSlices>(3);
  private readonly unknownLines = new WeakMap<ComparedSlices, LeftOut>();
  private readonly functions = lazy(() => matchFunctions(this.runs, this.files));
  private readonly tables = {
    files: lazy(() => fileTable(this.runs, this.files)),
    functions: this.functions,
    lines: lazy(() => comparedLines(this.runs, this.files, this.functions())),
  };

  private readonly answerers: Answerers = {
    table: (options, query) => {
      const all = this.rows(options, query.table);
      const rows = query.changedOnly ? all.filter(({ verdict }) => verdict !== 'same') : all;
      return {
        summary: this.summary(options, query.table),
        rows: pageItems(sortRows(rows, query), query),
        rowCount: rows.length,
      };
    },
    flame: (options, { zoom }) => {
      const totals: ComparisonOptions = { ...options, column: 'total' };
      const compared = this.slices(totals);
      const boxes = comparisonFlame(compared, this.functions(), zoom);
      const shown = { noun: 'call path', rows: boxes };
      const functions = this.rows(totals, 'functions');
      return { summary: comparisonSummary(compared, this.files, { functions, shown }), boxes };
    },
    scriptHeat: (options, { script, side = 'head' }) => {
      const isHere = (row: ComparisonRow): boolean => row[`${side}Place`]?.script === script;
      const lines = this.rows(options, 'lines');
      return {
        summary: this.summary(options, 'lines'),
        lines: lines.filter(isHere),
        functions: this.rows(options, 'functions').filter(isHere),
        largestDifference: lines.reduce((most, row) => Math.max(most, Math.abs(row.difference)), 0),
        largestAmount: lines.reduce((most, { base, head }) => Math.max(most, base, head), 0),
      };
    },
    scriptPairs: (options) => this.scriptPairs(options),
  };

  constructor(base: TitledRun[], head: TitledRun[], diffLines: DiffLines) {
    const onSide = (side: Side, runs: TitledRun[]): ComparedRun[] =>
      runs.map(({ title, views }, position) => ({ title, views, side, isFirst: position === 0 }));
    this.runs = [...onSide('head', head), ...onSide('base', base)];
    this.files = matchFiles(this.runs, diffLines);
  }

  view<Name extends ComparisonViewName>(
    name: Name,
    options: ComparisonOptions,
    query: ComparisonQuery<Name>,
  ): ComparisonAnswer<Name> {
    return this.answerers[name](options, query);
  }

  private slices(options: ComparisonOptions): ComparedSlices {
    return this.recentSlices.get(
      options,
      () => new ComparedSlices(this.runs, options, this.functions),
    );
  }

  /** Falls back on self figures where the runs have no totals for this table. */
  private slicesFor(options: ComparisonOptions, table: TableName): ComparedSlices {
    const compared = this.slices(options);
    return compared.column === 'total' && !canCompareTotals(compared, table)
      ? this.slices({ ...options, column: 'self' })
      : compared;
  }

  private summary(options: ComparisonOptions, table: TableName): ComparisonSummary {
    const compared = this.slicesFor(options, table);
    const summary = comparisonSummary(compared, this.files, {
      functions: this.rows(options, 'functions'),
      shown: { noun: ROW_NOUNS[table], rows: this.rows(options, table) },
    });
    if (this.leftOut(compared, table).isNotable) {
      summary.notes.push(
        'Some lines are left out, because one side does not know how its time is spread over them; compare their functions, or record both sides with the precise collector.',
      );
    }
    if (options.column === 'total' && summary.column === 'self') {
      summary.notes.push(`These runs have no totals for ${table}; the precise collector has.`);
    }
    return summary;
  }

  private rows(options: ComparisonOptions, table: TableName): ComparisonRow[] {
    return this.recentRows.get([options, table], () => {
      const compared = this.slicesFor(options, table);
      return comparisonRows(compared, this.tables[table](), this.leftOut(compared, table).items);
    });
  }

  private leftOut(compared: ComparedSlices, table: TableName): LeftOut {
    if (table !== 'lines') {
      return { items: new Set(), isNotable: false };
    }
    const found = this.unknownLines.get(compared) ?? unknownLines(compared, this.tables.lines());
    this.unknownLines.set(compared, found);
    return found;
  }

  private scriptPairs(options: ComparisonOptions): ComparisonAnswer<'scriptPairs'> {
    const edited = new Set(
      this.files.files.flatMap(({ script, diffs }) => (diffs.size > 0 ? [script.head] : [])),
    );
    const rows = sortRows(this.rows({ ...options, column: 'total' }, 'files'), { table: 'files' });
    const pairs = rows.flatMap(({ basePlace, headPlace }) => {
      const base = basePlace?.script ?? null;
      const head = headPlace?.script ?? null;
      const file = headPlace?.file ?? '';
      if (base === null || head === null || !this.ran('base', base) || !this.ran('head', head)) {
        return [];
      }
      return { file, base, head, edited: edited.has(head) };
    });
    return pairs.sort((a, b) => Number(b.edited) - Number(a.edited));
  }

  /** Whether the first run of a side holds the script's text as it ran. */
  private ran(side: Side, script: number): boolean {
    const run = this.runs.findIndex((candidate) => candidate.side === side);
    return this.files.versions[run][script].text !== undefined;
  }
}
