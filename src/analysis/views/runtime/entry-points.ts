import { FrameTableBuilder, StackTableBuilder } from '../../../model/code-tables';
import { mapTracks } from '../../../model/measurements';
import { PairIndex } from '../../../model/pair-index';
import { NONE, type FrameIndex, type FunctionIndex } from '../../../model/profile';
import type { Measurement, Profile } from '../../../model/profile';
import { explainEntryPoint } from './explanations';
import { perSlice, type Slice } from '../../slice/slice';
import { addTo, hottestFirst, NO_AMOUNT, plus, type Amount } from '../../slice/sums';
import { page } from '../paging';
import type { EntryPointRow, Page, PageQuery } from '../../view-types';

const MAX_CALLERS = 20;

/** The samples in which one frame called one C++ function. */
interface EntryCall extends Amount {
  entryPoint: FunctionIndex;
  frame: FrameIndex;
}

export function hasEntryPoints({ tracks }: Measurement): boolean {
  return tracks.some(({ samples }) => samples.entryPoint !== null);
}

const entryCalls = perSlice((slice): EntryCall[] => {
  const pairs = new PairIndex();
  const calls: EntryCall[] = [];
  slice.forEachMatchingSample(({ samples }) => (row, count, value) => {
    const entryPoint = samples.entryPoint?.[row] ?? NONE;
    if (entryPoint !== NONE && !slice.isIdle(samples.stack[row])) {
      const frame = slice.profile.stacks.frame[samples.stack[row]];
      const call = (calls[pairs.indexOf(entryPoint, frame)] ??= {
        entryPoint,
        frame,
        ...NO_AMOUNT,
      });
      call.samples += count;
      call.value += value;
    }
  });
  return calls;
});

/** The C++ functions that were called from the frames that pass the test. */
export function entryPointRows(
  slice: Slice,
  isCaller: (frame: FrameIndex) => boolean = () => true,
): EntryPointRow[] {
  const byEntryPoint = new Map<FunctionIndex, EntryCall[]>();
  for (const call of entryCalls(slice).filter(({ frame }) => isCaller(frame))) {
    const calls = byEntryPoint.get(call.entryPoint) ?? [];
    calls.push(call);
    byEntryPoint.set(call.entryPoint, calls);
  }
  const rows = [...byEntryPoint].map(([entryPoint, calls]) => {
    const name = slice.index.nameOf(entryPoint);
    return {
      name,
      ...slice.figure(calls.reduce(plus, NO_AMOUNT)),
      explanation: explainEntryPoint(name),
      callers: callingLines(slice, calls),
    };
  });
  return rows.sort(hottestFirst);
}

function callingLines(slice: Slice, calls: EntryCall[]): EntryPointRow['callers'] {
  const { index } = slice;
  const { frames } = slice.profile;
  const firstFrames = new Map<string, FrameIndex>();
  const amounts = new Map<FrameIndex, Amount>();
  for (const call of calls) {
    const line = `${frames.function[call.frame]}:${frames.line[call.frame]}`;
    const frame = firstFrames.get(line) ?? call.frame;
    firstFrames.set(line, frame);
    addTo(amounts, frame, call);
  }
  const callers = [...amounts].map(([frame, amount]) => ({
    name: index.nameOf(frames.function[frame]),
    ...index.placeOfFrame(frame),
    ...slice.figure(amount),
  }));
  return callers.sort(hottestFirst).slice(0, MAX_CALLERS);
}

export function entryPointsView(slice: Slice, query: PageQuery): Page<EntryPointRow> {
  const basis = slice.basis(
    !hasEntryPoints(slice.measured.measurement) &&
      'This profile has no C++ entry points; record it with the precise collector.',
  );
  return page(basis, entryPointRows(slice), query, (row) => row);
}

/** The same profile with each sample's C++ entry point as one more frame of its stack. */
export function withEntryPointFrames(profile: Profile): Profile {
  const frames = new FrameTableBuilder();
  const { function: func, line, column, tier, lineGap } = profile.frames;
  const copiedFrames = Array.from(func, (owner, frame) =>
    frames.add(owner, {
      line: line[frame],
      column: column[frame],
      tier: tier[frame],
      lineGap: lineGap[frame],
    }),
  );
  const stacks = new StackTableBuilder();
  profile.stacks.frame.forEach((frame, stack) => {
    stacks.addDistinct(copiedFrames[frame], profile.stacks.parent[stack]);
  });
  const measurements = mapTracks(profile, ({ samples }) => {
    const { entryPoint } = samples;
    const stack = samples.stack.map((caller, row) =>
      entryPoint && entryPoint[row] !== NONE
        ? stacks.add(frames.add(entryPoint[row]), caller)
        : caller,
    );
    return { samples: { ...samples, stack } };
  });
  const tables = { frames: frames.toTable(), stacks: stacks.toTable() };
  return { ...profile, ...tables, measurements, deopts: [], codes: [] };
}
