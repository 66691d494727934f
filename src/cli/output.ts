import { isAbsolute, relative } from 'node:path';
import { printable } from '../presentation/listing-text';

export interface TextColumn<Row> {
  heading: string;
  cell(row: Row): string;
  /** Figures line up on the right. */
  isFigure?: boolean;
}

interface Place {
  file: string | null;
  line: number | null;
}

/** Wider cells are left whole, and push only their own row out of line. */
const MAX_COLUMN_WIDTH = 64;

/** Columns that are empty in every row are left out. */
export function textTable<Row>(columns: TextColumn<Row>[], rows: Row[]): string {
  const filled = columns
    .map((column) => ({ ...column, cells: rows.map((row) => printable(column.cell(row))) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ''));
  const padded = filled.map(({ heading, cells, isFigure }) => {
    const widest = cells.reduce((most, cell) => Math.max(most, cell.length), heading.length);
    const width = Math.min(widest, MAX_COLUMN_WIDTH);
    return [heading, ...cells].map((cell) =>
      isFigure ? cell.padStart(width) : cell.padEnd(width),
    );
  });
  const lineAt = (row: number): string => padded.map((cells) => cells[row]).join('  ');
  return Array.from({ length: rows.length + 1 }, (_, row) => lineAt(row).trimEnd()).join('\n');
}

/** At most `length` characters, the last of which says that there were more. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** `src/app.js:12`, relative to the working folder if the file is in it. */
export function relativePlace({ file, line }: Place): string {
  if (file === null) {
    return '';
  }
  const fromHere = isAbsolute(file) ? relative(process.cwd(), file) : file;
  const path = fromHere.startsWith('..') ? file : fromHere;
  return line === null ? path : `${path}:${line}`;
}

/** `src/app.js:4-7` for a block. The hyphen keeps it a link in a terminal. */
export function linesText(place: Place & { endLine: number | null }): string {
  return relativePlace(place) + (place.endLine === place.line ? '' : `-${place.endLine}`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** On stderr, so that what is piped onward is the result alone. */
export function printNotes(notes: string[]): void {
  for (const note of notes) {
    process.stderr.write(`heatline: ${printable(note)}\n`);
  }
}

const ROWS_PER_WRITE = 1000;

/** A row a line, in pieces: all rows together can be longer than a string may be. */
export function printJson<Row>(head: object, rows: Row[], flatten: (row: Row) => object): void {
  process.stdout.write(`${JSON.stringify(head).slice(0, -1)},"rows":[`);
  for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
    const piece = rows.slice(start, start + ROWS_PER_WRITE);
    const lines = piece.map((row) => `\n${JSON.stringify(flatten(row))}`);
    process.stdout.write((start > 0 ? ',' : '') + lines.join());
  }
  print('\n]}');
}
