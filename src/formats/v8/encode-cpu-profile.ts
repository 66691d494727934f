import type { Protocol } from 'devtools-protocol';
import { InputError } from '../../model/input-error';
import { NONE, type Measurement, type Profile } from '../../model/profile';
import { checkSampleCount } from '../limits';
import { NO_SCRIPT_ID, ROOT_NAME, type CallFrame } from './call-frame';
import { ExportedTree, ROOT_ID, samplesInRow } from './exported-tree';
import { blankCallFrame } from './node-reader';
import { EXPORT_KEY } from './v8-profile';

const ELEMENTS_PER_PART = 10_000;

interface TimedSample {
  id: number;
  microseconds: number;
}

/**
 * The format has one thread and no weights, so samples are laid end to end, thread after thread,
 * and each lasts as long as it did. It comes in parts, as the whole may not fit in a string.
 */
export function* encodeCpuProfile(profile: Profile, measurement: Measurement): Generator<string> {
  if (!measurement.knows.sampleCounts) {
    throw new InputError('This profile has sums but no samples; export it as pprof or CSV.');
  }
  // The heap sampler changes its interval, so a count of its samples says nothing of the bytes.
  if (profile.run.origin === 'recorded' && measurement.metrics[0].reads === 'memory') {
    throw new InputError('A .cpuprofile cannot hold bytes; export this run as pprof or CSV.');
  }
  const tree = new ExportedTree(profile, measurement);
  checkSampleCount([...tree.hits.values()].reduce((sum, hits) => sum + hits, 0));
  yield '{"nodes":';
  yield* jsonArray(nodesOf(tree, profile));
  yield `,"${EXPORT_KEY}":true`;

  const time = measurement.metrics.findIndex(({ unit }) => unit === 'ms');
  if (!measurement.tracks.some(({ samples }) => samples.values[time])) {
    // Without durations the hit counts are all that is true.
    yield ',"startTime":0,"endTime":0}';
    return;
  }
  const ids = function* (): Generator<number> {
    for (const { id } of samplesOf(measurement, tree, time)) {
      yield id;
    }
  };
  // Rounding the clock, not each delta, keeps the error from adding up.
  let clock = 0;
  const deltas = function* (): Generator<number> {
    let previous = 0;
    for (const { microseconds } of samplesOf(measurement, tree, time)) {
      yield Math.round(clock) - previous;
      previous = Math.round(clock);
      clock += microseconds;
    }
  };
  yield ',"samples":';
  yield* jsonArray(ids());
  yield ',"timeDeltas":';
  yield* jsonArray(deltas());
  yield `,"startTime":0,"endTime":${Math.round(clock)}}`;
}

function* nodesOf(tree: ExportedTree, profile: Profile): Generator<Protocol.Profiler.ProfileNode> {
  const callFrames = callFramesOf(profile);
  const root = { ...blankCallFrame(), functionName: ROOT_NAME };
  yield { id: ROOT_ID, callFrame: root, hitCount: 0, children: tree.childIds.get(ROOT_ID) ?? [] };
  for (let node = 0; node < tree.nodes.length; node++) {
    const id = ExportedTree.idOf(node);
    const ticks = tree.ticks.get(id);
    yield {
      id,
      callFrame: callFrames[tree.nodes.first.get(node)],
      hitCount: tree.hits.get(id) ?? 0,
      children: tree.childIds.get(id),
      positionTicks: ticks && [...ticks].map(([line, count]) => ({ line, ticks: count })),
    };
  }
}

function callFramesOf({ functions, scripts, hasOriginalPositions }: Profile): CallFrame[] {
  const keys = functions.name.map(
    (name, row) => `${functions.script[row]}:${functions.line[row]}:${name}`,
  );
  const namesakes = new Map<string, number>();
  keys.forEach((key) => namesakes.set(key, (namesakes.get(key) ?? 0) + 1));
  return functions.name.map((functionName, func) => {
    const script = functions.script[func];
    // V8 gives the column of the parameter list, but a resolved function has that of its name. Read
    // back, such a column would look like a sign that the file was edited. So it is written only
    // where two functions would otherwise have the same name and line.
    const hasColumn = !hasOriginalPositions || namesakes.get(keys[func]) !== 1;
    return {
      functionName,
      scriptId: script === NONE ? NO_SCRIPT_ID : String(script + 1),
      url: script === NONE ? '' : (scripts[script].file ?? scripts[script].url),
      lineNumber: functions.line[func] - 1,
      columnNumber: hasColumn ? functions.column[func] - 1 : -1,
    };
  });
}

function* samplesOf(
  { tracks }: Measurement,
  tree: ExportedTree,
  time: number,
): Generator<TimedSample> {
  for (const { stack, count, values } of tracks.map(({ samples }) => samples)) {
    for (let row = 0; row < stack.length; row++) {
      const samples = samplesInRow(count, row);
      const microseconds = (1000 * (values[time]?.[row] ?? 0)) / samples;
      for (let sample = 0; sample < samples; sample++) {
        yield { id: tree.idOfStack[stack[row]], microseconds };
      }
    }
  }
}

function* jsonArray(elements: Iterable<unknown>): Generator<string> {
  let part: unknown[] = [];
  yield '[';
  for (const element of elements) {
    if (part.length === ELEMENTS_PER_PART) {
      yield `${JSON.stringify(part).slice(1, -1)},`;
      part = [];
    }
    part.push(element);
  }
  yield JSON.stringify(part).slice(1);
}
