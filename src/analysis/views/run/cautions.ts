/** Why the lines that have heat may not be what the user expects. */
import { CATEGORIES } from '../../../model/categories';
import { isSampledTime } from '../../../model/measurements';
import { allGaps, costGaps, gapFigures, selfGaps } from '../lines/line-gaps';
import { categoryOfProgram } from '../lines/lines';
import { hasTimeRange } from '../../slice/sample-spans';
import type { Slice } from '../../slice/slice';
import type { FigureName, GapFigure, ViewQuery } from '../../view-types';

const NOTABLE_SHARE = 0.05;
const NOTABLE_IN_DEPENDENCIES = 0.25;
/** Node takes about this long to start, so a shorter run has hardly reached the user's code. */
const SHORT_RUN_MS = 250;

export function cautionsView(slice: Slice, { figure }: ViewQuery<'cautions'>): string[] {
  const noOwnCode = whyNoOwnCode(slice);
  // A profile without any lines says so in the notes of every view of lines.
  const gaps = slice.positions.at(-1) === 'function' ? [] : notableGaps(slice, figure);
  return [
    ...(noOwnCode ? [noOwnCode] : []),
    ...gaps.map(
      ({ share, name, advice }) => `${Math.round(100 * share)}% is in ${name}. ${advice}`,
    ),
    ...versionCautions(slice),
  ];
}

/** Under cost, a dependency's gaps do not matter: its time is on the line that called it. */
export function notableGaps(slice: Slice, figure: FigureName = 'cost'): GapFigure[] {
  const isCost = figure === 'cost' && categoryOfProgram(slice) === 'own';
  const gaps = allGaps(isCost ? costGaps(slice) : selfGaps(slice));
  return gapFigures(slice, gaps).filter(({ share }) => share > NOTABLE_SHARE);
}

function versionCautions(slice: Slice): string[] {
  const { index } = slice;
  return [...index.versions()]
    .filter(([script]) => slice.showsScript(script))
    .map(([script, { version }]) => {
      const { number, count } = version;
      const shown = number === count ? 'the newest' : `version ${number}`;
      return `${index.baseNameOf(script)} ran in ${count} versions, and the lines shown are those of ${shown}.`;
    });
}

export function whyNoOwnCode(slice: Slice): string | null {
  const { profile, selection } = slice;
  const { cost } = slice.allFunctions();
  const [own, dependencies] = cost.grouped(slice.index.categories(), CATEGORIES.length).values;
  if (own > 0) {
    return null;
  }
  const { totalSamples, idleSamples } = slice.basis();
  const durationMs = profile.endTime - profile.startTime;
  const reason = (text: string): string => `No sample fell in your own code: ${text}.`;
  const isOfMemory = slice.metric.unit === 'bytes';
  if (isOfMemory && slice.shareOf(dependencies) > NOTABLE_IN_DEPENDENCIES) {
    return reason('dependencies allocated this memory, and the heat is shown in their files');
  }
  if (hasTimeRange(selection) || selection.threads || slice.filtersBy('thread')) {
    return reason('it has none in the selected threads and time, so widen the selection');
  }
  // Blame a failure only if the run was short: a linter also exits with 1 after doing all its work.
  const hasHardlyRun =
    slice.metric.reads === 'duration' ? dependencies < SHORT_RUN_MS : durationMs < SHORT_RUN_MS;
  if (profile.run.exitCode && profile.run.exitCode < 128 && hasHardlyRun) {
    return reason(`the program failed with exit code ${profile.run.exitCode}, so see its output`);
  }
  if (totalSamples === 0) {
    return isSampledTime(slice.metric)
      ? reason('the run has none at all, so give the program more work or sample more often')
      : reason(`the metric ${slice.metric.name} has none in this run`);
  }
  if (totalSamples && idleSamples && idleSamples > totalSamples / 2) {
    return reason('the program was mostly waiting, so give it work while it is recorded');
  }
  if (slice.shareOf(dependencies) > NOTABLE_IN_DEPENDENCIES) {
    return reason('the work was done in dependencies, and the heat is shown in their files');
  }
  if (slice.knows.time && durationMs < SHORT_RUN_MS) {
    const length = `${Math.round(durationMs)} ms`;
    return reason(`the run lasted only ${length}, so repeat the work or sample more often`);
  }
  return reason("all of it went to Node and V8 themselves; the report's call tree shows why");
}
