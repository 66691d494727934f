import type { PprofTables } from './pprof-tables';

/** `@datadog/pprof` names an anonymous function after its position. */
export const ANONYMOUS_NAME = /^\(anonymous:L#(\d+)(?::C#(\d+))?\)$/;
const TOP_LEVEL_NAME = '(anonymous:L#1:C#1)';
/**
 * Two functions with the same name and file share one pprof entry. So up to this share of entries
 * may have several lines even in a file that gives only function starts.
 */
const SHARE_OF_NAMESAKES = 0.1;

/**
 * Whether the file's lines are where functions start, not where samples fell. Node's pprof
 * libraries write function starts unless they run with `lineNumbers: true`, and the file does not
 * say which it has. In doubt the answer is yes: a start taken for a sampled line would get all of
 * its function's heat.
 */
export function linesAreFunctionStarts(tables: PprofTables): boolean {
  if (tables.isFromPyroscope) {
    return true;
  }
  const { mapping, function: functions, sample } = tables.pprof;
  if (mapping.length > 0 || functions.some(({ startLine }) => startLine > 0)) {
    return false;
  }
  // A sampled line has no column, and a function's start has one.
  const anonymousLeaves = sample
    .flatMap(({ locationId }) => locationId.slice(0, 1))
    .flatMap((leaf) => tables.callsAt(leaf).slice(0, 1))
    .filter(({ name }) => ANONYMOUS_NAME.test(name));
  if (anonymousLeaves.length > 0) {
    return anonymousLeaves.every(({ name }) => name.includes(':C#'));
  }
  const { calls } = tables;
  if (calls.some(({ name }) => name === TOP_LEVEL_NAME)) {
    return true;
  }
  const lineOf = new Map(calls.map(({ func, line }) => [func, line]));
  const withSeveralLines = calls.filter(({ func, line }) => line !== lineOf.get(func));
  return new Set(withSeveralLines.map(({ func }) => func)).size <= SHARE_OF_NAMESAKES * lineOf.size;
}
