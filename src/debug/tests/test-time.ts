/** Finds the test in the recording of its runner, from the marks that the runner's hook left. */
import { readFileSync, rmSync } from 'node:fs';
import * as v from 'valibot';
import type { TestChoice } from '../../protocol/tests';
import { attempt } from '../../record/attempt';
import type { Review } from '../../record/recording';
import type { Mark } from './hooks/hook-order';

type Profile = Parameters<Review>[0];

const markSchema: v.GenericSchema<Mark> = v.object({
  edge: v.picklist(['start', 'end']),
  wallTime: v.number(),
  monotonicTime: v.number(),
  supervisor: v.optional(v.number()),
});

const WHOLE_RUN = "so the figures include the runner's own work.";
const NAMESAKE = 'Another test in this file has the same name, so both ran; rename one of them.';

export function reviewTest(choice: TestChoice, marksFile: string): Review {
  return (profile, { exitCode, stopped }) => {
    const marks = takeMarks(marksFile);
    const subject = choice.isSuite ? 'suite' : 'test';
    if (marks.length === 0 && !stopped) {
      return exitCode === 0
        ? `The ${subject} did not run: it is skipped or renamed, or another is marked "only".`
        : `The ${subject} did not run: ${choice.runner} ended with exit code ${exitCode} before it.`;
    }
    const testTime = testTimeOf(marks, profile);
    const cause = marks.length === 0 ? 'was not seen to start' : 'has no times in this run';
    const warnings = [
      ...profile.warnings,
      ...(testTime ? [] : [`The ${subject} ${cause}, ${WHOLE_RUN}`]),
      ...(choice.hasNamesake ? [NAMESAKE] : []),
    ];
    return { ...profile, warnings, run: { ...profile.run, testTime } };
  };
}

/**
 * From the first start to the last end, in every thread but the runner's own: the test may have
 * left its work to a worker or a child process. A test that never ended lasts to the end of the run.
 */
function testTimeOf(marks: Mark[], profile: Profile): Profile['run']['testTime'] {
  const { startTime, endTime, threads, measurements } = profile;
  const sinceStart = ({ wallTime, monotonicTime }: Mark): number => {
    // perf's samples are on the monotonic clock, and V8's are put on the wall clock.
    const isWall = Math.abs(wallTime - startTime) < Math.abs(monotonicTime - startTime);
    return Math.max((isWall ? wallTime : monotonicTime) - startTime, 0);
  };
  const starts = marks.filter(({ edge }) => edge === 'start').map(sinceStart);
  const ends = marks.filter(({ edge }) => edge === 'end').map(sinceStart);
  if (starts.length === 0 || !measurements[0].knows.time) {
    return undefined;
  }
  const fromMs = Math.min(...starts);
  const toMs = Math.max(fromMs, ...(ends.length < starts.length ? [endTime - startTime] : ends));
  const ofTest = threads.flatMap(({ pid, name }, thread) =>
    pid !== undefined && pid === marks[0].supervisor && name === 'main' ? [] : thread,
  );
  return { fromMs, toMs, threads: ofTest.length < threads.length ? ofTest : undefined };
}

/** Removes the file, so that a repeated run starts a new one. */
function takeMarks(file: string): Mark[] {
  const lines = attempt(() => readFileSync(file, 'utf8').split('\n')) ?? [];
  rmSync(file, { force: true });
  return lines.flatMap((line) => attempt(() => v.parse(markSchema, JSON.parse(line))) ?? []);
}
