import { CATEGORIES } from '../model/categories';
import type { SampleTable } from '../model/profile';
import { hasEntryPoints } from './entry-points';
import { functionsView, unplacedInlinedShare } from './functions';
import { linesBasis, linesView } from './lines';
import type { ProfileIndex } from './profile-index';
import { hasTimeRange } from './sample-spans';
import type { Slice } from './slice';
import { statesView } from './states';
import type { Sums } from './sums';
import { hotPathRows } from './trees/tree-rows';
import type { NamedFigure, Overview, Summary } from './view-types';

const TOP_ROWS = 10;
const HOT_PATH_ROWS = 30;
const NOTABLE_SHARE = 0.05;
/** Node takes about this long to start, so a shorter run has hardly reached the user's code. */
const SHORT_RUN_MS = 250;

export function overviewOf(index: ProfileIndex): Overview {
  const { profile } = index;
  return {
    run: profile.run,
    knows: profile.knows,
    warnings: profile.warnings,
    metrics: profile.metrics,
    durationMs: profile.endTime - profile.startTime,
    hasEntryPoints: hasEntryPoints(profile),
    hasMachineCode: profile.codes.length > 0,
    threads: profile.threads.map(({ name, process = null, pid = null }, thread) => ({
      thread,
      name,
      process,
      pid,
    })),
    regions: profile.regions.map(({ title, thread, samples }, region) => ({
      region,
      title,
      thread,
      durationMs: lengthOf(samples),
    })),
    scripts: profile.scripts.map(({ localPath = null, candidates = [], text }, script) => ({
      script,
      file: index.fileOf(script),
      localPath,
      candidates,
      category: index.scriptOrigin(script).category,
      hasText: text !== undefined,
    })),
  };
}

function lengthOf({ time, length, values }: SampleTable): number {
  return time ? time[length - 1] - time[0] + (values[0]?.[length - 1] ?? 0) : 0;
}

export function summaryView(slice: Slice): Summary {
  const hasSelf = ({ self }: { self: { value: number } }): boolean => self.value > 0;
  const states = statesView(slice, {});
  return {
    basis: linesBasis(slice),
    categories: categoryFigures(slice, slice.matchingSelf()),
    hotPath: slice.profile.knows.stacks ? hotPathRows(slice, HOT_PATH_ROWS) : [],
    functions: functionsView(slice, { limit: TOP_ROWS }).rows.filter(hasSelf),
    lines: linesView(slice, { limit: TOP_ROWS }).rows.filter(hasSelf),
    states: states.rows,
    unplacedInlinedShare: unplacedInlinedShare(slice),
    whyNoOwnCode: whyNoOwnCode(slice),
  };
}

/** Self figures, in the order of `CATEGORIES` and named by them. */
function categoryFigures(slice: Slice, functions: Sums): NamedFigure[] {
  const sums = functions.grouped(slice.index.categories(), CATEGORIES.length);
  return CATEGORIES.map((name, category) => ({ name, ...slice.figure(sums.amount(category)) }));
}

export function cautionsView(slice: Slice): string[] {
  const unplaced = unplacedInlinedShare(slice);
  const inlined =
    `${Math.round(100 * unplaced)}% is in inlined code whose line is unknown; ` +
    'the precise collector can place it.';
  return [whyNoOwnCode(slice), unplaced > NOTABLE_SHARE ? inlined : null].flatMap((it) => it ?? []);
}

function whyNoOwnCode(slice: Slice): string | null {
  const { profile, selection } = slice;
  const [own, dependencies] = categoryFigures(slice, slice.functions);
  if (own.value > 0) {
    return null;
  }
  const { totalSamples, idleSamples } = slice.basis();
  const durationMs = profile.endTime - profile.startTime;
  const reason = (text: string): string => `No sample fell in your own code: ${text}.`;
  if (hasTimeRange(selection) || selection.threads || slice.filtersBy('thread')) {
    return reason('it did not run in the selected threads and time, so widen the selection');
  }
  // A linter or a compiler also fails when it has done its work and found a fault.
  if (profile.run.exitCode && profile.run.exitCode < 128 && dependencies.value < SHORT_RUN_MS) {
    return reason(`the program failed with exit code ${profile.run.exitCode}, so see its output`);
  }
  if (totalSamples && idleSamples && idleSamples > totalSamples / 2) {
    return reason('the program was mostly waiting, so give it work while it is recorded');
  }
  if (dependencies.share > 0.25) {
    return reason('the work was done in dependencies, and the heat is shown in their files');
  }
  if (profile.knows.time && durationMs < SHORT_RUN_MS) {
    const length = `${Math.round(durationMs)} ms`;
    return reason(`the run lasted only ${length}, so repeat the work or sample more often`);
  }
  return reason("the time went to Node and V8 themselves; the report's call tree shows why");
}
