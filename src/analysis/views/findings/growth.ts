import { hasTimeRange } from '../../slice/sample-spans';
import { Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import { spendingView } from '../cost/spending';
import { functionsView } from '../functions/functions';
import { NOTABLE_SHARE } from './evidence';

/** The second half of a shorter run may still be its start. */
const SHORTEST_RUN_MS = 2000;
/** Compiled code and caches grow by less while a program warms up. */
const LEAST_BYTES = 500_000;
const MOST_OF_IT = 0.5;

/** A program's start often holds more than its leak, but it does not go on growing. */
export function findGrowth(slice: Slice): Finding[] {
  const { index, profile, selection } = slice;
  const durationMs = profile.endTime - profile.startTime;
  if (!slice.knows.time || hasTimeRange(selection) || durationMs < SHORTEST_RUN_MS) {
    return [];
  }
  const late = new Slice(index, { ...selection, fromMs: durationMs / 2 });
  const figure = slice.figure(late.busy);
  if (figure.value < LEAST_BYTES || figure.share < NOTABLE_SHARE) {
    return [];
  }
  const costliest = functionsView(late, { sortBy: 'cost', limit: 1 }).rows.at(0);
  const own = costliest?.cost && costliest.cost.share > MOST_OF_IT ? costliest : undefined;
  const name = own?.name ?? spendingView(late)[0].name;
  const text = `This part of the memory grew in the second half of the run and stayed, above all in ${name}.`;
  const from = own
    ? { script: own.script, file: own.file, line: own.line, endLine: own.line, figure: null }
    : null;
  return [{ kind: 'growth', text, figure, from }];
}
