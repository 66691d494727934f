/** Each `--view`: where its rows come from, and how they read as JSON and as a table. */
import { flatFigure, InputError, withSelfAndTotal, withTotal } from '../engine/engine';
import type {
  Figure,
  FlatRow,
  FunctionRef,
  Metric,
  NamedFigure,
  Page,
  Run,
  Selection,
} from '../engine/engine';
import { countText, shareText, valueText } from '../protocol/figure-text';
import { placeText, type TextColumn } from './output';

export interface ViewRequest {
  run: Run;
  selection: Selection;
  limit: number | undefined;
  functionName: string | undefined;
  /** A table of a tree leaves out what is too small to matter; JSON has every row. */
  trimPercent: number;
}

export interface PrintableView<Row> {
  page: Page<Row>;
  json(row: NoInfer<Row>): object;
  columns: TextColumn<NoInfer<Row>>[];
}

/** Hands a view to `print` with the type of its rows intact. */
export type ReportView = (
  request: ViewRequest,
  print: <Row>(view: PrintableView<Row>) => void,
) => void;

type SelfAndTotal = { self: Figure; total: Figure | null };
type Place = Pick<FunctionRef, 'file' | 'line'>;

const MAX_INDENT = 40;

function figureColumns<Row>(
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

function selfAndTotalColumns(metric: Metric): TextColumn<SelfAndTotal>[] {
  return [
    ...figureColumns<SelfAndTotal>('self', metric, ({ self }) => self),
    ...figureColumns<SelfAndTotal>('total', metric, ({ total }) => total),
  ];
}

const FUNCTION_COLUMN: TextColumn<{ name: string }> = { heading: 'function', cell: (r) => r.name };
const PLACE_COLUMN: TextColumn<Place> = { heading: 'place', cell: placeText };

function identity({ name, file, line, category }: Omit<FunctionRef, 'package'>): FlatRow {
  return { name, file, line, category };
}

function withFigures(row: Omit<FunctionRef, 'package'> & SelfAndTotal, metric: Metric): object {
  return withSelfAndTotal(identity(row), row, metric);
}

function namedJson({ name, ...figure }: NamedFigure, metric: Metric): object {
  return { name, ...flatFigure(figure, metric) };
}

const lines: ReportView = ({ run, selection, limit }, print) => {
  const page = run.view('lines', selection, { limit });
  const { metric } = page.basis;
  print({
    page,
    json: (row) => withFigures(row, metric),
    columns: [
      ...selfAndTotalColumns(metric),
      PLACE_COLUMN,
      FUNCTION_COLUMN,
      { heading: 'source', cell: ({ text = '' }) => text.slice(0, 60) },
    ],
  });
};

const functions: ReportView = ({ run, selection, limit }, print) => {
  const page = run.view('functions', selection, { limit });
  const { metric } = page.basis;
  print({
    page,
    json: (row) =>
      Object.assign(withFigures(row, metric), {
        tiers: row.tiers.map((tier) => namedJson(tier, metric)),
        unplaced: row.unplaced.map((gap) => namedJson(gap, metric)),
      }),
    columns: [
      ...selfAndTotalColumns(metric),
      FUNCTION_COLUMN,
      PLACE_COLUMN,
      {
        heading: 'note',
        cell: ({ tiers, unplaced }) => {
          const gaps = unplaced.map(({ name, share }) => `${shareText(share)} ${name}`);
          return [...(tiers.length > 0 ? ['recompiled'] : []), ...gaps].join('; ');
        },
      },
    ],
  });
};

function calls(side: 'callers' | 'callees'): ReportView {
  return ({ run, selection, limit, functionName: name }, print) => {
    if (name === undefined) {
      throw new InputError(`Say whose ${side} to list with --function NAME.`);
    }
    const page = run.view('callsByName', selection, { name, side, limit });
    const { metric } = page.basis;
    print({
      page,
      json: (row) => withTotal(identity(row), row.total, metric),
      columns: [
        ...figureColumns<{ total: Figure }>('total', metric, ({ total }) => total),
        FUNCTION_COLUMN,
        PLACE_COLUMN,
      ],
    });
  };
}

function tree(direction: 'top-down' | 'bottom-up'): ReportView {
  return ({ run, selection, limit, trimPercent }, print) => {
    const page = run.view('tree', selection, { direction, expanded: 'all', trimPercent, limit });
    const { metric, notes } = page.basis;
    if (page.hidden.trimmedNodes > 0) {
      notes.push(`Calls under ${trimPercent}% are hidden; --json lists them all.`);
    }
    const indent = (depth: number): string =>
      depth > MAX_INDENT ? `${' '.repeat(MAX_INDENT)}(${depth}) ` : ' '.repeat(depth);
    print({
      page,
      json: (row) => Object.assign(withFigures(row, metric), { depth: row.depth }),
      columns: [
        ...selfAndTotalColumns(metric),
        { heading: 'function', cell: ({ depth, name }) => indent(depth) + name },
        PLACE_COLUMN,
      ],
    });
  };
}

function namedColumns(heading: string, metric: Metric): TextColumn<NamedFigure>[] {
  const figures = figureColumns<Figure>('share', metric, (figure) => figure);
  return [...figures, { heading, cell: ({ name }) => name }];
}

function named(view: 'states' | 'threads', heading: string): ReportView {
  return ({ run, selection, limit }, print) => {
    const page: Page<NamedFigure> = run.view(view, selection, { limit });
    const { metric } = page.basis;
    print({ page, json: (row) => namedJson(row, metric), columns: namedColumns(heading, metric) });
  };
}

const entryPoints: ReportView = ({ run, selection, limit }, print) => {
  const page = run.view('entryPoints', selection, { limit });
  const { metric } = page.basis;
  print({
    page,
    json: (row) => ({
      ...namedJson(row, metric),
      explanation: row.explanation,
      callers: row.callers.map((it) => ({
        file: it.file,
        line: it.line,
        ...namedJson(it, metric),
      })),
    }),
    columns: [
      ...namedColumns('entry point', metric),
      { heading: 'mostly from', cell: ({ callers }) => placeText(callers[0]) },
      { heading: 'what it is', cell: ({ explanation }) => explanation ?? '' },
    ],
  });
};

const deopts: ReportView = ({ run, selection, limit }, print) => {
  print({
    page: run.view('deopts', selection, { limit }),
    json: (row) => {
      const { column, reason, explanation, count, hot } = row;
      return { ...identity(row), column, reason, explanation, count, hot };
    },
    columns: [
      { heading: 'count', isFigure: true, cell: ({ count }) => countText(count) },
      { heading: 'function', cell: ({ name, hot }) => (hot ? `${name} (hot)` : name) },
      PLACE_COLUMN,
      { heading: 'reason', cell: ({ reason, explanation }) => `${explanation} (${reason})` },
    ],
  });
};

export const REPORT_VIEWS = {
  functions,
  lines,
  callers: calls('callers'),
  callees: calls('callees'),
  tree: tree('top-down'),
  'bottom-up': tree('bottom-up'),
  states: named('states', 'state'),
  'entry-points': entryPoints,
  threads: named('threads', 'thread'),
  deopts,
};
