import { allMetrics } from '../../model/measurements';
import type { ComparedSlices } from './compared-slices';
import { comparisonNotes, sideWarnings } from './comparison-notes';
import type { Change, ComparisonRow, ComparisonSummary } from './comparison-types';
import { adviceText, headline, type ShownRows } from './headline';
import type { FileMatching } from './match-files';
import { isFlagged, openRows } from './stopping-rule';
import { wholeChanges } from './whole-run';

interface SummarisedRows {
  /** They decide whether the comparison is settled, whatever is shown. */
  functions: ComparisonRow[];
  shown: ShownRows;
}

export function comparisonSummary(
  compared: ComparedSlices,
  files: FileMatching,
  { functions, shown }: SummarisedRows,
): ComparisonSummary {
  const { slices, metric, column, measure, thresholdPercent, inTurns, withheld } = compared;
  const wholes = wholeChanges(compared);
  const profiles = slices.map(({ profile }) => profile);
  const { base, head } = compared.bySide(profiles);
  const telling = shown.rows.some(isFlagged) ? shown : { noun: 'function', rows: functions };
  return {
    metric,
    metrics: allMetrics(profiles[0]).filter(({ name }) =>
      profiles.every((profile) => allMetrics(profile).some((other) => other.name === name)),
    ),
    column,
    measure,
    thresholdPercent,
    runCounts: { base: base.length, head: head.length },
    inTurns,
    totalSamples: slices[0].basis().totalSamples,
    whole: wholes[0],
    wholes,
    headline: headline(compared, wholes, telling),
    ...whatIsOpen(compared, wholes[0], functions),
    withheld,
    warnings: sideWarnings(compared),
    notes: comparisonNotes(compared, files),
  };
}

function whatIsOpen(
  compared: ComparedSlices,
  whole: Change,
  functions: ComparisonRow[],
): Pick<ComparisonSummary, 'isSettled' | 'moreRuns' | 'advice'> {
  if (compared.withheld.length > 0) {
    return { isSettled: false, moreRuns: null, advice: null };
  }
  if (!whole.conclusive) {
    return { isSettled: false, moreRuns: whole.moreRuns, advice: adviceText('it', whole.moreRuns) };
  }
  const sum = compared.meanAmount(compared.slices.map(({ busy }) => busy));
  // In a program that mostly waits, a row matters by its part of the elapsed time.
  const size = compared.measure === 'value' ? Math.max(sum, whole.base) : sum;
  const open = openRows(whole, functions, (size * compared.thresholdPercent) / 100);
  if (open.length === 0) {
    return { isSettled: true, moreRuns: null, advice: null };
  }
  // The smaller ones cease to matter long before they are conclusive.
  const [largest] = open.toSorted((a, b) => b.base + b.head - (a.base + a.head));
  const subject = isFlagged(whole) ? 'which function changed' : 'whether any function changed';
  const { moreRuns } = largest;
  return { isSettled: false, moreRuns, advice: adviceText(subject, moreRuns) };
}
