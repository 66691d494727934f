import { FunctionKind, VmState, type SampleTable } from '../../../model/profile';
import { namedFigures } from '../functions/functions';
import type { Slice } from '../../slice/slice';
import { hottestFirst, Sums } from '../../slice/sums';
import { page } from '../paging';
import type { NamedFigure, Page, PageQuery, ThreadRow } from '../../view-types';

/** In the order of `VmState`. */
export const STATE_NAMES = [
  'JavaScript',
  'garbage collection',
  'parsing',
  'compiling',
  'external',
  'idle',
  'other',
];

/** The state that the innermost frame implies, for profiles that do not record states. */
const STATE_OF_KIND: Record<FunctionKind, VmState> = {
  [FunctionKind.JavaScript]: VmState.JavaScript,
  [FunctionKind.WebAssembly]: VmState.JavaScript,
  [FunctionKind.Native]: VmState.External,
  [FunctionKind.GarbageCollector]: VmState.GarbageCollection,
  [FunctionKind.Idle]: VmState.Idle,
  [FunctionKind.Program]: VmState.Other,
};

export function statesOfFunctions({ profile }: Slice): Int32Array {
  return Int32Array.from(profile.functions.kind, (kind: FunctionKind) => STATE_OF_KIND[kind]);
}

function stateOfSample(slice: Slice, samples: SampleTable, row: number): VmState {
  const guess = STATE_OF_KIND[slice.index.kindOf(samples.stack[row])];
  return samples.state && guess !== VmState.Idle ? samples.state[row] : guess;
}

function sumStates(slice: Slice): Sums {
  if (slice.spans.some(({ samples }) => samples.state)) {
    const sums = new Sums(STATE_NAMES.length);
    slice.forEachMatchingSample(({ samples }) => (row, count, value) => {
      sums.add(stateOfSample(slice, samples, row), count, value);
    });
    return sums;
  }
  const sums = slice.matchingSelf().grouped(statesOfFunctions(slice), STATE_NAMES.length);
  if (!slice.filtersRows) {
    sums.add(VmState.Idle, slice.idle.samples, slice.idle.value);
  }
  return sums;
}

export function statesView(slice: Slice, query: PageQuery): Page<NamedFigure> {
  const sums = sumStates(slice);
  const states = STATE_NAMES.flatMap((name, state) =>
    sums.has(state) ? [[name, sums.amount(state)] as const] : [],
  );
  const rows = namedFigures(slice, states).map((row) =>
    row.name === STATE_NAMES[VmState.Idle] ? { ...row, share: 0 } : row,
  );
  const basis = slice.basis(
    !slice.knows.vmStates &&
      'This profile cannot tell parsing and compiling from the rest; the precise collector can.',
  );
  return page(basis, rows, query, (row) => row);
}

/** A thread's samples include its idle ones, so that they add up to the run's. Its value does not. */
export function threadsView(slice: Slice, query: PageQuery): Page<ThreadRow> {
  const sums = new Sums(slice.profile.threads.length);
  slice.forEachMatchingSample(({ thread, samples }) => (row, count, value) => {
    sums.add(thread, count, slice.isIdle(samples.stack[row]) ? 0 : value);
  });
  const rows = slice.threads.map((thread) => ({
    thread,
    name: slice.index.threadLabel(thread),
    ...slice.figure(sums.amount(thread)),
  }));
  return page(slice.basis(), rows.sort(hottestFirst), query, (row) => row);
}
