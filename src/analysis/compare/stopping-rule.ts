/** When runs that are recorded in turns are looked at, and when there are enough of them. */
import type { Change } from './comparison-types';

/**
 * The numbers of rounds after which the verdict is looked at. Each look has an equal part of the
 * false alarms, so stopping at the first clear one cannot raise their rate. Before five rounds, a
 * program with a fast and a slow mode too often has each mode on one side by luck.
 */
export const LOOKS = [5, 8, 12, 16, 22, 30, 40, 55, 75, 100];

/** A suspect row is waited for if its difference is this part of the whole run's threshold. */
const LEAST_SUSPECT_PART = 0.2;

export function isFlagged({ verdict }: Change): boolean {
  return verdict !== 'same';
}

/**
 * The inconclusive rows that are worth more runs: those that could hide a change of the whole run,
 * and those that are half way to a verdict. None is, once a row explains a change of the whole.
 * `leastChange` is the threshold of the whole run, in the rows' measure.
 */
export function openRows<Row extends Change>(
  whole: Change,
  rows: Row[],
  leastChange: number,
): Row[] {
  const isShown = (change: Change): boolean => change.conclusive && isFlagged(change);
  const explains = (row: Row): boolean => isShown(row) && row.difference * whole.difference > 0;
  if (isShown(whole) && rows.some(explains)) {
    return [];
  }
  const couldHide = ({ interval: { low, high } }: Row): boolean =>
    Math.max(-low, high) > leastChange;
  const isSuspect = ({ difference, noise }: Row): boolean =>
    Math.abs(difference) > Math.max(noise / 2, LEAST_SUSPECT_PART * leastChange);
  return rows.filter((row) => !row.conclusive && (couldHide(row) || isSuspect(row)));
}
