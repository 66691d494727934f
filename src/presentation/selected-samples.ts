/** The parts of a selection that choose samples: threads, a region and a time range. */
import type { Selection } from '../protocol/views';

/** Spread over a selection, this widens it to the whole run and keeps its filter and metric. */
export const WHOLE_RUN = {
  threads: undefined,
  region: undefined,
  fromMs: undefined,
  toMs: undefined,
} satisfies Selection;

export function hasSameSamples(a: Selection, b: Selection): boolean {
  const keyOf = ({ threads, region, fromMs, toMs }: Selection): string =>
    JSON.stringify([threads, region, fromMs, toMs]);
  return keyOf(a) === keyOf(b);
}
