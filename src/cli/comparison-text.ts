import type { ComparisonPage, ComparisonRow, ComparisonSummary } from '../engine/engine';
import {
  changeText,
  countText,
  differenceText,
  measureText,
  relativeText,
} from '../protocol/figure-text';
import { printable } from '../protocol/listing-text';
import { placeText, textTable, type TextColumn } from './output';

function comparedPlace({ headPlace, basePlace }: ComparisonRow): string {
  const place = headPlace ?? basePlace;
  if (!place) {
    return '';
  }
  return placeText(place) + (place.endLine === place.line ? '' : `-${place.endLine}`);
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
    { heading: 'verdict', cell: ({ verdict }) => verdict },
    figure('baseline', ({ base }) => measureText(base, summary)),
    figure('current', ({ head }) => measureText(head, summary)),
    figure('difference', (row) => differenceText(row, summary)),
    figure('change', relativeText),
    figure('noise', ({ noise }) => `±${measureText(noise, summary)}`),
    { heading: 'name', cell: ({ name }) => name },
    { heading: 'place', cell: comparedPlace },
  ];
}

function wholeText({ whole, metric }: ComparisonSummary): string {
  return changeText(whole, { measure: 'value', metric });
}

function moreText({ rows, rowCount }: ComparisonPage): string[] {
  return rowCount > rows.length ? [`… and ${countText(rowCount - rows.length)} more.`] : [];
}

export function comparisonTable(page: ComparisonPage): string {
  const { summary, rows } = page;
  const table = rows.length > 0 ? textTable(columnsOf(summary), rows) : 'No rows.';
  return [summary.headline, wholeText(summary), '', table, ...moreText(page)].join('\n');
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

/** `page` holds the changed rows only: a pull request's readers want nothing else. */
export function comparisonMarkdown(page: ComparisonPage, notes: string[]): string {
  const { summary, rows } = page;
  const columns = columnsOf(summary);
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const cellsOf = (row: ComparisonRow): string[] =>
    columns.map((column, position) =>
      column.isFigure || position === 0 ? escaped(column.cell(row)) : codeSpan(column.cell(row)),
    );
  const table = [
    line(columns.map(({ heading }) => heading)),
    line(columns.map(({ isFigure }) => (isFigure ? '--:' : '---'))),
    ...rows.map((row) => line(cellsOf(row))),
  ];
  return [
    `**${escaped(summary.headline)}** ${escaped(wholeText(summary))}`,
    rows.length > 0 ? table.join('\n') : 'No row changed by more than the noise and the threshold.',
    ...moreText(page),
    notes.map((note) => `- ${escaped(note)}`).join('\n'),
  ].join('\n\n');
}
