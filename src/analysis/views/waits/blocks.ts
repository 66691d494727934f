import { InputError } from '../../../model/input-error';
import { allMetrics } from '../../../model/measurements';
import { PAUSE_NAME } from '../../../model/pauses';
import { FunctionKind, NONE, TIME_METRIC } from '../../../model/profile';
import type { Profile, StackIndex, Track } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import { perSamples, type Slice } from '../../slice/slice';
import type { Page, PageQuery, Selection } from '../../view-types';
import { lineText } from '../lines/lines';
import { page } from '../paging';
import { lengthOf, StretchFinder, type Stretch } from './stretches';
import type { BlockPart, BlockRow } from './wait-types';

const MOST_PARTS = 3;
/** A smaller part of a stretch is not what held it. */
const LEAST_PART = 0.05;
const NO_BLOCKS = 'This profile has no timed samples, so it cannot show a blocked event loop.';

interface Block extends Stretch {
  track: Track;
  finder: StretchFinder;
}

/** All of the selected threads' time, since a stretch may reach out of a selected range. */
export function inWholeTime(profile: Profile, { threads, filter }: Selection): Selection {
  if (!allMetrics(profile).some(({ name }) => name === TIME_METRIC.name)) {
    throw new InputError(NO_BLOCKS);
  }
  return { threads, filter, metric: TIME_METRIC.name };
}

/** The stretches that overlap `range`, the longest first. */
export function blocksView(slice: Slice, range: Selection, query: PageQuery): Page<BlockRow> {
  if (!slice.knows.time) {
    throw new InputError(NO_BLOCKS);
  }
  const { startTime, threads } = slice.profile;
  const { fromMs = -Infinity, toMs = Infinity } = range;
  const blocks = allBlocks(slice).filter(
    ({ start, end }) => end - startTime > fromMs && start - startTime < toMs,
  );
  const basis = slice.basis(
    blocks.some(({ track }) => !threads[track.thread].eventLoop) &&
      'This profile did not watch the event loop, so a stretch marked ≈ may be many callbacks in a row; start the program with Heatline to be sure.',
  );
  return page(basis, blocks, query, (block) => blockRow(slice, block));
}

const allBlocks = perSamples(({ index, profile, spans, measured }): Block[] => {
  const blocks = spans.flatMap((track) => {
    const durations = track.samples.values[measured.column];
    if (!durations || track.samples.length === 0) {
      return [];
    }
    const finder = new StretchFinder(index, track, durations);
    const stretches = finder.find(profile.threads[track.thread].eventLoop);
    return stretches.map((stretch) => ({ ...stretch, track, finder }));
  });
  return blocks.sort((a, b) => lengthOf(b) - lengthOf(a));
});

function blockRow(slice: Slice, block: Block): BlockRow {
  const { index, profile } = slice;
  const { thread } = block.track;
  return {
    thread,
    threadName: index.threadLabel(thread),
    fromMs: block.start - profile.startTime,
    toMs: block.end - profile.startTime,
    durationMs: lengthOf(block),
    isEstimate: !profile.threads[thread].eventLoop,
    heldBy: partsOf(slice, block),
  };
}

function partsOf({ index, measured }: Slice, block: Block): BlockPart[] {
  const { stack, time, values } = block.track.samples;
  const durations = values[measured.column];
  const rows = block.finder.rowsOf(block);
  const msByStack = new Map<StackIndex, number>();
  for (let row = rows.first; time && durations && row < rows.end; row++) {
    const ms = Math.min(block.end, time[row] + durations[row]) - Math.max(block.start, time[row]);
    msByStack.set(stack[row], (msByStack.get(stack[row]) ?? 0) + ms);
  }
  const parts = new Map<string, BlockPart>();
  for (const [sampled, ms] of msByStack) {
    const holder = holderOf(index, sampled);
    const key = holder.line === null ? holder.name : `${holder.script}:${holder.line}`;
    parts.set(key, { ...holder, ms: (parts.get(key)?.ms ?? 0) + ms });
  }
  return [...parts.values()]
    .sort((a, b) => b.ms - a.ms)
    .filter(({ ms }, rank) => rank === 0 || ms >= LEAST_PART * lengthOf(block))
    .slice(0, MOST_PARTS);
}

/** The own line that pays for a stack, or else whose code it is. */
function holderOf(index: ProfileIndex, stack: StackIndex): Omit<BlockPart, 'ms'> {
  const payer = index.charges()[stack];
  if (payer !== NONE) {
    const place = index.placeOfFrame(index.profile.stacks.frame[payer]);
    const { script, line } = place;
    const text = script !== null && line !== null ? lineText(index, script, line) : undefined;
    return { ...place, name: index.nameOf(index.functionOf(payer)), text };
  }
  const func = index.factsOf(index.functionOf(stack));
  const isIdle = index.kindOf(stack) === FunctionKind.Idle && func.name !== PAUSE_NAME;
  const other = func.category === 'node' ? 'Node' : func.name;
  const name = isIdle ? 'a blocking wait' : (func.package ?? other);
  return { script: null, file: null, line: null, name };
}
