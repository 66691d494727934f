/** `--view lines` and `--view own-lines`. */
import { flatFigure, withCost, withSelfAndTotal } from '../engine/engine';
import type { ElsewhereRow, LineRow, Metric, OwnLines, OwnLineRow, Run } from '../engine/engine';
import { costPartsText, INFERRED_NOTE, shareText } from '../presentation/figure-text';
import { versionAdvice } from './file-versions';
import { linesText, relativePlace, textTable, type TextColumn } from './output';
import {
  COST_COLUMN,
  figureTextColumns,
  FUNCTION_COLUMN,
  identityIn,
  namedJson,
  selfAndTotalColumns,
  type ReportView,
} from './report-columns';

const SOURCE_WIDTH = 60;
const ELSEWHERE_ROWS = 8;
/** A smaller part is not worth a sentence. */
const EXPLAINED_SHARE = 0.02;

const PLACE_COLUMN: TextColumn<LineRow> = { heading: 'place', cell: linesText };
const SOURCE_COLUMN: TextColumn<LineRow> = {
  heading: 'source',
  cell: ({ text = '' }) => text.slice(0, SOURCE_WIDTH),
};

function lineJsonIn(run: Run, metric: Metric): (row: LineRow) => object {
  const identity = identityIn(run);
  return (row) => {
    const fields = withCost(withSelfAndTotal(identity(row), row, metric), row.cost, metric);
    return Object.assign(fields, { endLine: row.endLine, inferred: row.inferred });
  };
}

export function rowCautions(rows: LineRow[]): string[] {
  const notes = [
    rows.some(({ inferred }) => inferred) && INFERRED_NOTE,
    rows.some(({ line, endLine }) => endLine > line) &&
      'A range of lines is one statement, in which the line is unknown; the precise collector can place it.',
  ];
  return notes.filter((note) => note !== false);
}

export const lines: ReportView = ({ run, selection, limit, sortBy }, print) => {
  const page = run.view('lines', selection, { limit, sortBy });
  const { metric } = page.basis;
  print({
    page,
    json: lineJsonIn(run, metric),
    columns: [
      ...selfAndTotalColumns(metric),
      COST_COLUMN,
      PLACE_COLUMN,
      FUNCTION_COLUMN,
      SOURCE_COLUMN,
    ],
    cautions: [
      ...run.view('cautions', selection, { figure: sortBy ?? 'self' }),
      ...versionAdvice(run),
      ...rowCautions(page.rows),
    ],
  });
};

export const ownLines: ReportView = ({ run, selection, limit, sortBy }, print) => {
  const page = run.view('ownLines', selection, { limit, sortBy });
  const { metric } = page.basis;
  const lineJson = lineJsonIn(run, metric);
  const [, ...amountColumns] = figureTextColumns<LineRow>('cost', metric, ({ cost }) => cost);
  const partsColumn: TextColumn<OwnLineRow> = {
    heading: 'where it went',
    cell: ({ costParts }) => costPartsText(costParts),
  };
  print({
    page,
    json: (row) => ({
      ...lineJson(row),
      costParts: row.costParts.map((part) => namedJson(part, metric)),
    }),
    columns: [COST_COLUMN, ...amountColumns, PLACE_COLUMN, partsColumn, SOURCE_COLUMN],
    cautions: [
      ...run.view('cautions', selection, {}),
      ...versionAdvice(run),
      ...rowCautions(page.rows),
    ],
    beside: {
      json: {
        onLines: flatFigure(page.onLines, metric),
        elsewhere: page.elsewhere.map((row) => elsewhereJson(row, metric)),
      },
      text: elsewhereText(page),
    },
  });
};

function elsewhereJson({ kind, place, note, ...figure }: ElsewhereRow, metric: Metric): object {
  const { file = null, line = null } = place ?? {};
  return { kind, ...namedJson(figure, metric), file, line, note };
}

function elsewhereText({ onLines, elsewhere, basis }: OwnLines): string {
  const whole = basis.metric.addsUp === 'overlapping' ? `all ${basis.metric.name}` : 'the run';
  const heading = `Your lines have ${shareText(onLines.share)} of ${whole}.`;
  if (elsewhere.length === 0) {
    return heading;
  }
  const columns: TextColumn<ElsewhereRow>[] = [
    ...figureTextColumns<ElsewhereRow>('share', basis.metric, (row) => row),
    { heading: 'what', cell: ({ name }) => name },
    { heading: 'place', cell: ({ place }) => (place?.line ? relativePlace(place) : '') },
    { heading: 'note', cell: ({ note, share }) => (share < EXPLAINED_SHARE ? '' : (note ?? '')) },
  ];
  return `${heading} The rest:\n\n${textTable(columns, withSmallestAsOne(elsewhere))}`;
}

function withSmallestAsOne(rows: ElsewhereRow[]): ElsewhereRow[] {
  const smallest = rows.slice(ELSEWHERE_ROWS - 1);
  if (smallest.length <= 1) {
    return rows;
  }
  const sum = (figureOf: (row: ElsewhereRow) => number | null): number =>
    smallest.reduce((total, row) => total + (figureOf(row) ?? 0), 0);
  const rest: ElsewhereRow = {
    kind: 'other',
    name: `${smallest.length} smaller parts`,
    place: null,
    note: null,
    samples: rows[0].samples === null ? null : sum(({ samples }) => samples),
    value: sum(({ value }) => value),
    share: sum(({ share }) => share),
  };
  return [...rows.slice(0, ELSEWHERE_ROWS - 1), rest];
}
