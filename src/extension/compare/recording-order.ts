import { stat } from 'node:fs/promises';
import type { ComparisonRef, RunRef } from '../../protocol/runs';
import type { Engine } from '../services';

/** The run that was recorded first is the baseline. A file's own time says only when it was saved. */
export async function inOrderOfRecording(engine: Engine, runs: RunRef[]): Promise<ComparisonRef> {
  const [first, second] = await Promise.all(runs.map((run) => recordedAt(engine, run)));
  const [base, head] = first <= second ? runs : runs.toReversed();
  return { base: [base], head: [head] };
}

/** Another tool's profile has no date, but was written when its program ended. */
async function recordedAt(engine: Engine, run: RunRef): Promise<number> {
  const { startedAt = '' } = (await engine.open(run)).run;
  return Date.parse(startedAt) || (await stat(run.paths[0])).mtimeMs;
}
