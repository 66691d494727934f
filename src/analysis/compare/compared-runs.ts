import type {
  ComparisonAnswer,
  ComparisonOptions,
  ComparisonQuery,
  ComparisonRow,
  ComparisonSummary,
  ComparisonViewName,
} from '../comparison-types';
import { lazy, RecentResults } from '../lazy';
import { pageItems } from '../tables';
import { ComparedSlices } from './compared-slices';
import { comparisonFlame } from './comparison-flame';
import { canCompareTotals, comparisonRows, sortRows } from './comparison-rows';
import { comparisonSummary } from './comparison-summary';
import { fileTable } from './file-table';
import { matchFiles, type FileMatching } from './match-files';
import { matchFunctions } from './match-functions';
import { matchLines } from './match-lines';
import type { ComparedRun, DiffLines, Side, TitledRun } from './sides';

type TableName = ComparisonQuery<'table'>['table'];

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
  private readonly functions = lazy(() => matchFunctions(this.runs, this.files));
  private readonly tables = {
    files: lazy(() => fileTable(this.runs, this.files)),
    functions: this.functions,
    lines: lazy(() => matchLines(this.runs, this.files, this.functions())),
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
    flame: (options, { zoom }) => ({
      summary: this.summary({ ...options, column: 'total' }, 'functions'),
      boxes: comparisonFlame(new ComparedSlices(this.runs, options), this.functions(), zoom),
    }),
    scriptHeat: (options, { script }) => {
      const isHere = ({ headPlace }: ComparisonRow): boolean => headPlace?.script === script;
      const lines = this.rows(options, 'lines');
      return {
        summary: this.summary(options, 'lines'),
        lines: lines.filter(isHere),
        functions: this.rows(options, 'functions').filter(isHere),
        largestDifference: lines.reduce((most, row) => Math.max(most, Math.abs(row.difference)), 0),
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

  /** Falls back on self figures where the runs have no totals for this table. */
  private slicesFor(options: ComparisonOptions, table: TableName): ComparedSlices {
    const compared = new ComparedSlices(this.runs, options);
    return compared.column === 'total' && !canCompareTotals(compared, table)
      ? new ComparedSlices(this.runs, { ...options, column: 'self' })
      : compared;
  }

  private summary(options: ComparisonOptions, table: TableName): ComparisonSummary {
    const summary = comparisonSummary(this.slicesFor(options, table), this.files);
    if (options.column === 'total' && summary.column === 'self') {
      summary.notes.push(`These runs have no totals for ${table}; the precise collector has.`);
    }
    return summary;
  }

  private rows(options: ComparisonOptions, table: TableName): ComparisonRow[] {
    return this.recentRows.get([options, table], () =>
      comparisonRows(this.slicesFor(options, table), this.tables[table]()),
    );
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
      return base === null || head === null ? [] : { file, base, head, edited: edited.has(head) };
    });
    return pairs.sort((a, b) => Number(b.edited) - Number(a.edited));
  }
}
