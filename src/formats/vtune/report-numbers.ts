/** A bare time is in seconds. */
const MILLISECONDS_PER_UNIT = new Map([
  ['', 1000],
  ['s', 1000],
  ['ms', 1],
  ['us', 0.001],
  ['usec', 0.001],
]);

const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
/** Thousands set apart by one sign, and perhaps a fraction after another. */
const GROUPED = /^([1-9]\d{0,2}([,.'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

/** VTune writes every time with a fraction, so `1,850` has a decimal comma. `NaN` if no time. */
export function parseMilliseconds(cell: string): number {
  const unitStart = cell.search(/[a-z]{1,4}$|$/i);
  const scale = MILLISECONDS_PER_UNIT.get(cell.slice(unitStart).toLowerCase()) ?? NaN;
  const number = cell.slice(0, unitStart).trim();
  const milliseconds = (parseDecimal(number) ?? parseGrouped(number) ?? NaN) * scale;
  // Nanoseconds are finer than any report, and rounding to them keeps 1.858 s at 1858 ms.
  return Math.round(milliseconds * 1e6) / 1e6;
}

/**
 * Counts are whole, so the mark in `1,053` or `1.053` separates thousands. `NaN` if it is no count.
 */
export function parseCount(cell: string): number {
  return parseGrouped(cell) ?? parseDecimal(cell) ?? NaN;
}

/** A count in thousands or millions may have a fraction, which VTune writes after a point. */
export function parseScaledCount(cell: string, scale: number): number {
  return Math.round((/^\d+\.\d+$/.test(cell) ? Number(cell) : parseCount(cell)) * scale);
}

function parseDecimal(text: string): number | undefined {
  return DECIMAL.test(text) ? Number(text.replace(',', '.')) : undefined;
}

function parseGrouped(text: string): number | undefined {
  const match = GROUPED.exec(text);
  return match ? Number(`${match[1].replace(/\D/g, '')}.${match[3] ?? 0}`) : undefined;
}
