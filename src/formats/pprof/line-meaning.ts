import type { PprofTables } from './pprof-tables';

/** `@datadog/pprof` names an anonymous function after its position. */
export const ANONYMOUS_NAME = /^\(anonymous:L#(\d+)(?::C#(\d+))?\)$/;
const TOP_LEVEL_NAME = '(anonymous:L#1:C#1)';
/** Functions of one name in one file share an entry, so a few have several lines in any case. */
const SHARE_OF_NAMESAKES = 0.1;

/**
 * In pprof a line is where the code was. But unless they run with `lineNumbers: true`, Node's
 * pprof libraries put the function's first line there, and the file does not say which they did.
 * Taking those for samples would paint all of a function's heat on its heading, so in doubt the
 * answer is yes.
 */
export function linesAreFunctionStarts(tables: PprofTables): boolean {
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
