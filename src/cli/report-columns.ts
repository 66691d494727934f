/** How the rows of several views read, as JSON and as columns of a table. */
import { flatFigure } from '../engine/engine';
import type {
  Figure,
  FileVersion,
  FlatRow,
  FunctionRef,
  Metric,
  NamedFigure,
} from '../engine/engine';
import type { Page, Run, Selection, FigureName, SourcePlace } from '../engine/engine';
import {
  countText,
  INFERRED_MARK,
  shareText,
  valueText,
  versionText,
} from '../presentation/figure-text';
import { relativePlace, type TextColumn } from './output';

export interface ReportRequest {
  run: Run;
  selection: Selection;
  limit: number | undefined;
  sortBy: FigureName | undefined;
  functionName: string | undefined;
  /** A table of a tree leaves out what is too small to matter; JSON has every row. */
  trimPercent: number;
}

export interface PrintableView<Row> {
  page: Page<Row>;
  /** Above the table, in place of the run's totals. */
  heading?: string;
  json(row: NoInfer<Row>): object;
  columns: TextColumn<NoInfer<Row>>[];
  /** Sentences on why the rows may not be what the user expects. */
  cautions?: string[];
  /** What stands beside the rows: fields of the JSON object, and the same as text. */
  beside?: { json: object; text: string };
}

/** Hands a view to `print` with the type of its rows intact. */
export type ReportView = (
  request: ReportRequest,
  print: <Row>(view: PrintableView<Row>) => void,
) => void;

type SelfAndTotal = { self: Figure; total: Figure | null };

export function figureTextColumns<Row>(
  heading: string,
  metric: Metric,
  figureOf: (row: Row) => Figure | null,
): TextColumn<Row>[] {
  const column = (name: string, text: (figure: Figure) => string): TextColumn<Row> => ({
    heading: name,
    isFigure: true,
    cell: (row) => {
      const figure = figureOf(row);
      return figure ? text(figure) : '';
    },
  });
  return [
    column(heading, ({ share }) => shareText(share)),
    column('samples', ({ samples }) => (samples === null ? '' : countText(samples))),
    column(metric.name, ({ value }) => valueText(value, metric)),
  ];
}

export function selfAndTotalColumns(metric: Metric): TextColumn<SelfAndTotal>[] {
  return [
    ...figureTextColumns<SelfAndTotal>('self', metric, ({ self }) => self),
    ...figureTextColumns<SelfAndTotal>('total', metric, ({ total }) => total),
  ];
}

/** Empty outside own code. */
export const COST_COLUMN: TextColumn<{ cost: Figure | null; inferred?: boolean }> = {
  heading: 'cost',
  isFigure: true,
  cell({ cost, inferred }) {
    const mark = inferred ? INFERRED_MARK : '';
    return cost ? mark + shareText(cost.share) : '';
  },
};

export const FUNCTION_COLUMN: TextColumn<{ name: string }> = {
  heading: 'function',
  cell: ({ name }) => name,
};

/** A line number of an older version would otherwise be read in today's file. */
export function placeColumn(run: Run): TextColumn<SourcePlace> {
  const { scripts } = run.view('overview', {}, {});
  return {
    heading: 'place',
    cell: (place) =>
      relativePlace(place) +
      olderVersionText(place.script === null ? null : scripts[place.script].version),
  };
}

function olderVersionText(version: FileVersion | null): string {
  return version && version.number < version.count ? ` (${versionText(version)})` : '';
}

/** Gives the fields that say which code a row is. `version` is there if the file had several. */
export function identityIn(run: Run): (row: Omit<FunctionRef, 'package'>) => FlatRow {
  const { scripts } = run.view('overview', {}, {});
  return ({ name, script, file, line, category }): FlatRow => {
    const version = script === null ? null : scripts[script].version;
    return version
      ? { name, file, version: version.number, line, category }
      : { name, file, line, category };
  };
}

export function namedJson({ name, ...figure }: NamedFigure, metric: Metric): object {
  return { name, ...flatFigure(figure, metric) };
}
