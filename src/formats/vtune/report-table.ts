import { parse } from 'csv-parse/sync';

/** A report's cells. Leading spaces are kept, since they give a row's depth in a call tree. */
export interface ReportTable {
  headers: string[];
  rows: TableRow[];
}

export interface TableRow {
  /** In the report's file, for messages. */
  lineNumber: number;
  cells: string[];
}

/** VTune's own messages, or a title, may come first. */
const MAX_LINES_ABOVE_HEADER = 200;
const LINE_BREAK = /\r\n|\n|\r/;
/** `-csv-delimiter` takes any character. These are the ones in use. */
const DELIMITERS = ['\t', ',', ';', '|', '^'];
const TEXT_GAP = / {2,}/;
/** The dashes under the header of a text report, which mark out its columns. */
const RULER = /^ *-+( +-+)+ *$/;
const KEY_HEADER = /^(source (file|line|function)|function( stack)?)$/i;
const VTUNE_HEADER = /^(source line|function stack|cpu time|hardware event count)\b/i;

export function hasReportHeader(text: string): boolean {
  return text.split(LINE_BREAK, MAX_LINES_ABOVE_HEADER).some(isHeader);
}

/** `undefined` if the text has no header of a VTune report. */
export function splitReport(text: string): ReportTable | undefined {
  const lines = text.split(LINE_BREAK);
  const headerIndex = lines.slice(0, MAX_LINES_ABOVE_HEADER).findIndex(isHeader);
  if (headerIndex < 0) {
    return undefined;
  }
  const [header, ...rows] = lines
    .map((line, index) => ({ line, lineNumber: index + 1 }))
    .slice(headerIndex)
    .filter(({ line }) => line.trim() !== '');
  const split = cellSplitter(header.line, rows.at(0)?.line ?? '');
  return {
    headers: split(header.line).map(tidyHeader),
    rows: rows
      .filter(({ line }) => !RULER.test(line) && line !== header.line)
      .map(({ line, lineNumber }) => ({ lineNumber, cells: split(line) }))
      .filter(({ cells }) => cells.some((cell) => cell.trim() !== '')),
  };
}

function isHeader(line: string): boolean {
  return [...DELIMITERS, TEXT_GAP].some((separator) => separatesHeaders(separator, line));
}

function separatesHeaders(separator: string | RegExp, line: string): boolean {
  const headers = line.replaceAll('"', '').split(separator).map(tidyHeader);
  return (
    headers.length > 1 &&
    headers.some((header) => KEY_HEADER.test(header)) &&
    headers.some((header) => VTUNE_HEADER.test(header))
  );
}

function tidyHeader(header: string): string {
  return header.trim().replace(/\s+/g, ' ');
}

function cellSplitter(header: string, lineBelow: string): (line: string) => string[] {
  if (RULER.test(lineBelow)) {
    const starts = [...lineBelow.matchAll(/-+/g)].map(({ index }) => index);
    return (line) => starts.map((start, column) => line.slice(start, starts[column + 1]));
  }
  const delimiter = DELIMITERS.find((candidate) => separatesHeaders(candidate, header));
  if (delimiter) {
    return (line) => splitDelimited(line, delimiter);
  }
  return (line) => line.trimEnd().split(/(?<=\S) {2,}/);
}

/** A row never spans lines, so an unclosed quote spoils only its own. */
function splitDelimited(line: string, delimiter: string): string[] {
  if (!line.includes('"')) {
    return line.split(delimiter);
  }
  // VTune indents a quoted name outside its quotes, which is not CSV.
  const csv = line.replace(/^( +)"/, '"$1');
  const records = parse(csv, { delimiter, relax_quotes: true, skip_records_with_error: true });
  return records.at(0) ?? [line];
}
