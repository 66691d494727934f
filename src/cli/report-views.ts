/** Each `--view`: where its rows come from, and how they read as JSON and as a table. */
import { InputError, withCost, withSelfAndTotal, withTotal } from '../engine/engine';
import type {
  Figure,
  FigureName,
  FunctionRow,
  GapFigure,
  Metric,
  NamedFigure,
  Page,
} from '../engine/engine';
import { countText, shareText } from '../presentation/figure-text';
import { lines, ownLines } from './line-views';
import { relativePlace, type TextColumn } from './output';
import {
  COST_COLUMN,
  figureTextColumns,
  FUNCTION_COLUMN,
  identityIn,
  namedJson,
  placeColumn,
  selfAndTotalColumns,
  type ReportView,
} from './report-columns';
import { blocks, waits } from './wait-views';

const MAX_INDENT = 40;

function gapJson(gap: GapFigure, metric: Metric): object {
  return { ...namedJson(gap, metric), advice: gap.advice };
}

function functionNote({ tiers, cost, unplaced, unplacedCost }: FunctionRow): string {
  const gaps = (cost ? unplacedCost : unplaced).map((gap) => `${shareText(gap.share)} ${gap.name}`);
  return [...(tiers.length > 0 ? ['recompiled'] : []), ...gaps].join('; ');
}

const functions: ReportView = ({ run, selection, limit, sortBy }, print) => {
  const page = run.view('functions', selection, { limit, sortBy });
  const { metric } = page.basis;
  const identity = identityIn(run);
  print({
    page,
    json: (row) =>
      Object.assign(withCost(withSelfAndTotal(identity(row), row, metric), row.cost, metric), {
        tiers: row.tiers.map((tier) => namedJson(tier, metric)),
        unplaced: row.unplaced.map((gap) => gapJson(gap, metric)),
        unplacedCost: row.unplacedCost.map((gap) => gapJson(gap, metric)),
      }),
    columns: [
      ...selfAndTotalColumns(metric),
      COST_COLUMN,
      FUNCTION_COLUMN,
      placeColumn(run),
      { heading: 'note', cell: functionNote },
    ],
  });
};

function groups(by: 'file' | 'package'): ReportView {
  return ({ run, selection, limit, sortBy }, print) => {
    const page = run.view('groups', selection, { by, limit, sortBy });
    const { metric } = page.basis;
    print({
      page,
      json: ({ name, category, cost, ...figures }) =>
        withCost(withSelfAndTotal({ name, category }, figures, metric), cost, metric),
      columns: [
        ...selfAndTotalColumns(metric),
        COST_COLUMN,
        { heading: by, cell: ({ name }) => relativePlace({ file: name, line: null }) },
      ],
    });
  };
}

function calls(side: 'callers' | 'callees'): ReportView {
  return ({ run, selection, limit, functionName: name }, print) => {
    if (name === undefined) {
      throw new InputError(`Say whose ${side} to list with --function NAME.`);
    }
    const page = run.view('callsByName', selection, { name, side, limit });
    const { metric } = page.basis;
    const identity = identityIn(run);
    print({
      page,
      json: (row) => withTotal(identity(row), row.total, metric),
      columns: [
        ...figureTextColumns<{ total: Figure }>('total', metric, ({ total }) => total),
        FUNCTION_COLUMN,
        placeColumn(run),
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
    const identity = identityIn(run);
    const indent = (depth: number): string =>
      depth > MAX_INDENT ? `${' '.repeat(MAX_INDENT)}(${depth}) ` : ' '.repeat(depth);
    print({
      page,
      json: (row) =>
        Object.assign(withSelfAndTotal(identity(row), row, metric), { depth: row.depth }),
      columns: [
        ...selfAndTotalColumns(metric),
        { heading: 'function', cell: ({ depth, name }) => indent(depth) + name },
        placeColumn(run),
      ],
    });
  };
}

function namedColumns(heading: string, metric: Metric): TextColumn<NamedFigure>[] {
  const figures = figureTextColumns<Figure>('share', metric, (figure) => figure);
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
      { heading: 'mostly from', cell: ({ callers }) => relativePlace(callers[0]) },
      { heading: 'what it is', cell: ({ explanation }) => explanation ?? '' },
    ],
  });
};

const deopts: ReportView = ({ run, selection, limit }, print) => {
  const identity = identityIn(run);
  print({
    page: run.view('deopts', selection, { limit }),
    json: (row) => {
      const { column, reason, explanation, count, hot } = row;
      return { ...identity(row), column, reason, explanation, count, hot };
    },
    columns: [
      { heading: 'count', isFigure: true, cell: ({ count }) => countText(count) },
      { heading: 'function', cell: ({ name, hot }) => (hot ? `${name} (hot)` : name) },
      placeColumn(run),
      { heading: 'reason', cell: ({ reason, explanation }) => `${explanation} (${reason})` },
    ],
  });
};

export const REPORT_VIEWS = {
  functions,
  lines,
  'own-lines': ownLines,
  files: groups('file'),
  packages: groups('package'),
  callers: calls('callers'),
  callees: calls('callees'),
  tree: tree('top-down'),
  'bottom-up': tree('bottom-up'),
  states: named('states', 'state'),
  'entry-points': entryPoints,
  threads: named('threads', 'thread'),
  deopts,
  waits,
  blocks,
};

export type ReportViewName = keyof typeof REPORT_VIEWS;

/** The views that `--sort` applies to. */
const SORTED_VIEWS: ReportViewName[] = [
  'functions',
  'lines',
  'own-lines',
  'files',
  'packages',
  'waits',
];

export interface ViewOptions {
  view?: ReportViewName;
  sort?: FigureName;
  function?: string;
}

/** An option that a view does not read would silently do nothing. */
export function checkViewOptions({ view, sort, function: functionName }: ViewOptions): void {
  if (functionName !== undefined && view !== 'callers' && view !== 'callees') {
    throw new InputError('--function goes with --view callers or callees; else use --filter.');
  }
  if (sort !== undefined && view !== undefined && !SORTED_VIEWS.includes(view)) {
    throw new InputError(
      `--view ${view} has one order; use --sort with ${SORTED_VIEWS.join(', ')}.`,
    );
  }
}
