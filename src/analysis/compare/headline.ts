/** The verdict on a whole comparison, in words. */
import type { Metric } from '../view-types';
import type { ComparedSlices } from './compared-slices';
import type { Change, WholeChange } from './comparison-types';
import { isFlagged } from './stopping-rule';

type Words = [opening: string, direction: string];

const WORDS: Record<Metric['reads'], { up: Words; down: Words }> = {
  duration: { up: ['Slower', 'more'], down: ['Faster', 'less'] },
  memory: { up: ['More memory', 'more'], down: ['Less memory', 'less'] },
  events: { up: ['More events', 'more'], down: ['Fewer events', 'fewer'] },
};

/** The rows that are shown under the headline. */
export interface ShownRows {
  /** Such as `function`. */
  noun: string;
  rows: Change[];
}

/** Where the whole run has no clear change, it also names whatever else has one. */
export function headline(
  compared: ComparedSlices,
  [whole, ...others]: WholeChange[],
  shown: ShownRows,
): string {
  const { metric, thresholdPercent, withheld } = compared;
  if (withheld.length > 0) {
    return 'No verdict: an incomplete run cannot be compared.';
  }
  if (isFlagged(whole) && whole.conclusive) {
    const measured = metric.isWaiting ? 'waiting' : metric.name;
    const name = whole.kind === 'sampled' ? measured : whole.name;
    return `${wordsFor(whole, metric)[0]} overall: ${sizeText(whole, metric)} ${name}.`;
  }
  const exceptions = [
    ...others
      .filter((other) => isFlagged(other) && other.conclusive)
      .map((other) => `it takes ${sizeText(other, metric)} ${other.name}`),
    ...changedRowsText(shown),
  ];
  const but = exceptions.length > 0 ? `, but ${exceptions.join(', and ')}` : '';
  if (!whole.conclusive) {
    return but ? `Inconclusive overall${but}.` : 'Inconclusive: these runs cannot tell.';
  }
  return but
    ? `Within ${thresholdPercent}% overall${but}.`
    : `No change overall: the same, within ${thresholdPercent}%.`;
}

function wordsFor({ difference }: Change, { reads }: Metric): Words {
  return WORDS[reads][difference > 0 ? 'up' : 'down'];
}

/** `20% less`. */
function sizeText(change: Change, metric: Metric): string {
  const { ratio } = change;
  const size = ratio === null ? '' : `${Math.round(100 * Math.abs(ratio - 1))}% `;
  return size + wordsFor(change, metric)[1];
}

function changedRowsText({ noun, rows }: ShownRows): string[] {
  const flagged = rows.filter(isFlagged);
  const sure = flagged.filter(({ conclusive }) => conclusive);
  const count = sure.length || flagged.length;
  const verb = sure.length > 0 ? 'changed' : 'may have changed';
  return count > 0 ? [`${count} ${noun}${count === 1 ? '' : 's'} ${verb}`] : [];
}

/** `subject` is `it` for the whole run, or says what else is open. */
export function adviceText(subject: string, moreRuns: number | null): string {
  if (moreRuns === null) {
    return `No number of runs is likely to settle ${subject}; raise the threshold, or give the program more work.`;
  }
  const runs = moreRuns === 1 ? 'run' : 'runs';
  return `About ${moreRuns} more ${runs} a side would settle ${subject}.`;
}
