import { InputError } from '../../model/input-error';
import { NONE, UNKNOWN_POSITION, type Metric } from '../../model/profile';
import { findColumns, type ReportColumns } from './report-columns';
import { parseCount } from './report-numbers';
import { splitReport, type ReportTable, type TableRow } from './report-table';

export interface Report {
  metrics: Metric[];
  hasLines: boolean;
  isTree: boolean;
  rows: ReportRow[];
  warnings: string[];
}

/** A name, file or line that the report lacks or calls unknown is empty or `UNKNOWN_POSITION`. */
export interface ReportRow {
  function: string;
  file: string;
  line: number;
  /** In a tree, the row of the caller, which comes earlier. Otherwise `NONE`. */
  parent: number;
  /** Self figures, one for each of the report's metrics. */
  values: number[];
}

const UNKNOWN = /^\[(unknown|outside any known module)[^\]]*\]$/i;
const VTUNE_MESSAGE = /^(vtune|amplxe|war):/;

/** Reads a report by source line, by function or top-down. `name` is for messages. */
export function parseReport(text: string, name: string): Report {
  const table = splitReport(text);
  if (!table) {
    throw new InputError(`${name} has no header of a VTune report; export it again as CSV.`);
  }
  const columns = findColumns(table.headers);
  refuseUnreadable(columns, name);
  const { rows, faults } = readRows(table, columns);
  if (faults.length > 0 && rows.every(({ values }) => values.every((value) => value === 0))) {
    throw new InputError(`${name} cannot be read, as ${faults[0]}; export it again as CSV.`);
  }
  const damaged = faults.length === 1 ? 'One row' : `${faults.length} rows`;
  return {
    metrics: columns.metrics.map(({ metric }) => metric),
    hasLines: columns.line !== NONE,
    isTree: columns.stack !== NONE,
    rows,
    warnings: faults.length > 0 ? [`${damaged} of ${name} could not be read: ${faults[0]}.`] : [],
  };
}

function refuseUnreadable(columns: ReportColumns, name: string): void {
  if (columns.stack !== NONE && columns.function !== NONE) {
    throw new InputError(
      `${name} is a VTune callstacks report; export one with "-report top-down" instead.`,
    );
  }
  if (columns.line !== NONE && columns.file === NONE) {
    throw new InputError(
      `${name} has lines but no Source File column; export it with "-group-by source-line".`,
    );
  }
  if (columns.metrics.length === 0) {
    throw new InputError(
      `${name} has no column of self CPU time or hardware event counts; export it again with all columns.`,
    );
  }
}

function readRows(
  table: ReportTable,
  columns: ReportColumns,
): { rows: ReportRow[]; faults: string[] } {
  const rows: ReportRow[] = [];
  const faults: string[] = [];
  const callers: { indent: number; row: number }[] = [];
  for (const tableRow of table.rows) {
    if (VTUNE_MESSAGE.test(tableRow.cells[0]) || isSumOfRows(tableRow, columns)) {
      continue;
    }
    const row = readRow(tableRow, columns);
    const fault = findFault(tableRow, row, table.headers, columns);
    if (fault) {
      faults.push(`line ${tableRow.lineNumber} ${fault}`);
      // Keep the row, with no figures, since the rows below it may be its callees.
      row.values.fill(0);
      row.line = UNKNOWN_POSITION;
    }
    if (columns.stack !== NONE) {
      const indent = (tableRow.cells[columns.stack] ?? '').search(/\S|$/);
      callers.length = callers.findLastIndex((caller) => caller.indent < indent) + 1;
      row.parent = callers.at(-1)?.row ?? NONE;
      callers.push({ indent, row: rows.length });
    }
    rows.push(row);
  }
  return { rows, faults };
}

/** VTune's root of a tree, or a sum that someone added below a table. */
function isSumOfRows({ cells }: TableRow, columns: ReportColumns): boolean {
  const hasLine = parseCount(cells[columns.line]?.trim() ?? '') > 0;
  const name = cells[columns.stack] ?? cells[columns.function] ?? cells[columns.file] ?? '';
  return !hasLine && /^(Total|TOTAL)\s*$/.test(name);
}

function readRow({ cells }: TableRow, columns: ReportColumns): ReportRow {
  const text = (column: number): string => (cells[column] ?? '').trim().replace(UNKNOWN, '');
  const line = text(columns.line);
  return {
    function: text(columns.stack === NONE ? columns.function : columns.stack),
    file: text(columns.file),
    line: line === '' ? UNKNOWN_POSITION : parseCount(line),
    parent: NONE,
    values: columns.metrics.map(({ index, parse }) => parse(text(index) || '0')),
  };
}

function findFault(
  { cells }: TableRow,
  row: ReportRow,
  headers: string[],
  columns: ReportColumns,
): string | undefined {
  const isCutShort = columns.metrics.some(({ index }) => index >= cells.length);
  if (isCutShort || cells.slice(headers.length).some((cell) => cell.trim() !== '')) {
    return `has ${cells.length} columns where the header has ${headers.length}`;
  }
  const badCell = (column: number): string =>
    `has "${cells[column].trim().slice(0, 40)}" under ${headers[column]}`;
  // Only a whole number that fits the columns of the model is a line.
  if (row.line !== (row.line | 0)) {
    return badCell(columns.line);
  }
  const badMetric = row.values.findIndex((value) => !Number.isFinite(value));
  return badMetric === NONE ? undefined : badCell(columns.metrics[badMetric].index);
}
