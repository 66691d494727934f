import type {
  ComparisonPage,
  ComparisonRow,
  ComparisonSummary,
  WholeChange,
} from '../engine/engine';
import { countText, differenceText, measureText, relativeText } from '../presentation/figure-text';
import { adviceOf, noiseText, verdictWord, wholeCells } from '../presentation/verdict-text';
import { printable } from '../presentation/listing-text';
import { linesText, textTable, type TextColumn } from './output';

function comparedPlace({ headPlace, basePlace, inferred }: ComparisonRow): string {
  const place = headPlace ?? basePlace;
  return place ? linesText(place) + (inferred ? ' (inferred)' : '') : '';
}

function columnsOf(summary: ComparisonSummary): TextColumn<ComparisonRow>[] {
  const figure = (
    heading: string,
    cell: (row: ComparisonRow) => string,
  ): TextColumn<ComparisonRow> => ({
    heading,
    cell,
    isFigure: true,
  });
  return [
    { heading: 'verdict', cell: (row) => verdictWord(row, summary) },
    figure('baseline', ({ base }) => measureText(base, summary)),
    figure('current', ({ head }) => measureText(head, summary)),
    figure('difference', (row) => differenceText(row, summary)),
    figure('change', relativeText),
    figure('noise', (row) => noiseText(row, summary)),
    { heading: 'name', cell: ({ name }) => name },
    { heading: 'place', cell: comparedPlace },
  ];
}

function wholeColumnsOf(summary: ComparisonSummary): TextColumn<WholeChange>[] {
  const figures = ['baseline', 'current', 'change', 'interval'] as const;
  return [
    { heading: 'whole run', cell: ({ name }) => name },
    ...figures.map((heading) => ({
      heading,
      cell: (whole: WholeChange) => wholeCells(whole, summary)[heading],
      isFigure: true,
    })),
    { heading: 'verdict', cell: (whole) => verdictWord(whole, summary) },
  ];
}

function moreText({ rows, rowCount }: ComparisonPage): string[] {
  return rowCount > rows.length ? [`… and ${countText(rowCount - rows.length)} more.`] : [];
}

export function comparisonTable(page: ComparisonPage): string {
  const { summary, rows } = page;
  const table = rows.length > 0 ? textTable(columnsOf(summary), rows) : 'No rows.';
  const wholes = textTable(wholeColumnsOf(summary), summary.wholes);
  const verdict = [summary.headline, ...adviceOf(summary)];
  return [...verdict, '', wholes, '', table, ...moreText(page)].join('\n');
}

/** In a code span nothing is markup, a mention or a link. A pipe would still end the cell. */
function codeSpan(text: string): string {
  const backticks = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(1 + backticks.reduce((most, run) => Math.max(most, run.length), 0));
  const content = printable(text).replaceAll('|', '\\|');
  const gap = backticks.length > 0 ? ' ' : '';
  return text === '' ? '' : fence + gap + content + gap + fence;
}

function escaped(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&@#~]/g, '\\$&');
}

/** The `codeColumns` hold text from the program. */
function markdownTable<Row>(
  columns: TextColumn<Row>[],
  rows: Row[],
  codeColumns: string[],
): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const cellsOf = (row: Row): string[] =>
    columns.map((column) =>
      (codeColumns.includes(column.heading) ? codeSpan : escaped)(column.cell(row)),
    );
  return [
    line(columns.map(({ heading }) => heading)),
    line(columns.map(({ isFigure }) => (isFigure ? '--:' : '---'))),
    ...rows.map((row) => line(cellsOf(row))),
  ].join('\n');
}

/** `page` holds the changed rows only: a pull request's readers want nothing else. */
export function comparisonMarkdown(page: ComparisonPage, notes: string[]): string {
  const { summary, rows } = page;
  const noRows = summary.withheld.length > 0 ? [] : ['No row was shown to have changed.'];
  return [
    [`**${escaped(summary.headline)}**`, ...adviceOf(summary).map(escaped)].join(' '),
    markdownTable(wholeColumnsOf(summary), summary.wholes, []),
    ...(rows.length > 0 ? [markdownTable(columnsOf(summary), rows, ['name', 'place'])] : noRows),
    ...moreText(page),
    notes.map((note) => `- ${escaped(note)}`).join('\n'),
  ].join('\n\n');
}
