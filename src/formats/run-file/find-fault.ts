import { allTracks } from '../../model/measurements';
import { FunctionKind, LineGap, NONE, Tier, VmState } from '../../model/profile';
import type { Measurement, Profile, SampleTable } from '../../model/profile';
import type { WaitColumns } from '../../model/waits';

type Check = [part: string, holds: boolean];

/** Names the first part of a profile that breaks the model's rules, on which every view relies. */
export function findFault(profile: Profile): string | undefined {
  const { scripts, functions, frames, stacks, threads, measurements, deopts, codes } = profile;
  const regions = measurements.flatMap((measurement) => measurement.regions);
  const checks: Check[] = [
    ['metrics', measurements.length > 0 && measurements.every(({ metrics }) => metrics.length > 0)],
    ['times', profile.startTime <= profile.endTime],
    ['functions', isRectangular(functions)],
    ['functions', within(functions.script, NONE, scripts.length)],
    ['functions', areMembers(functions.kind, FunctionKind)],
    ['functions', [functions.line, functions.column, functions.endLine].every(arePositive)],
    ['frames', isRectangular(frames)],
    ['frames', within(frames.function, 0, functions.length)],
    ['frames', areMembers(frames.tier, Tier) && areMembers(frames.lineGap, LineGap)],
    ['frames', [frames.line, frames.column, frames.endLine].every(arePositive)],
    ['stacks', isRectangular(stacks)],
    ['stacks', within(stacks.frame, 0, frames.length)],
    ['stacks', stacks.parent.every((parent, stack) => parent >= NONE && parent < stack)],
    ['stacks', within(stacks.inferredCaller, NONE, stacks.length)],
    ['samples', measurements.every((measurement) => hasSoundSamples(measurement, profile))],
    ['threads', allTracks(profile).every(({ thread }) => thread in threads)],
    ['named profiles', regions.every(({ thread }) => thread in threads)],
    ['deoptimisations', deopts.every(({ thread }) => thread in threads)],
    ['deoptimisations', deopts.every(({ frame }) => frame in frames.function)],
    ['machine code', codes.every((code) => code.function in functions.name)],
    [
      'machine code',
      codes.every(({ ranges }) =>
        ranges.every(({ frame }) => frame === NONE || frame in frames.function),
      ),
    ],
  ];
  return checks.find(([, holds]) => !holds)?.[0];
}

function hasSoundSamples({ metrics, tracks, regions }: Measurement, profile: Profile): boolean {
  return [...tracks, ...regions].every(
    ({ samples }) => samples.values.length === metrics.length && areSound(samples, profile),
  );
}

function areSound(samples: SampleTable, profile: Profile): boolean {
  const { values, waits, ...table } = samples;
  const { stack, time, count, state, entryPoint, code } = table;
  return (
    isRectangular(table) &&
    (!waits || areSoundWaits(waits, table.length)) &&
    values.every((column) => !column || column.length === table.length) &&
    [time, count, ...values].every(areFinite) &&
    (!time || time.every((at, row) => row === 0 || at >= time[row - 1])) &&
    arePositive(count) &&
    within(stack, 0, profile.stacks.length) &&
    areMembers(state, VmState) &&
    within(entryPoint, NONE, profile.functions.length) &&
    within(code, NONE, profile.codes.length)
  );
}

function areSoundWaits(waits: WaitColumns, length: number): boolean {
  return (
    isRectangular({ length, ...waits }) &&
    [waits.duration, waits.idle, waits.inner].every(arePositive) &&
    within(waits.call, 0, length) &&
    within(waits.innerCall, NONE, length) &&
    within(waits.isOpen, 0, 2)
  );
}

function isRectangular({ length, ...columns }: { length: number }): boolean {
  return Object.values<ArrayLike<unknown> | null>(columns).every(
    (column) => column === null || column.length === length,
  );
}

type Numbers = ArrayLike<number> | null | undefined;

function within(column: Numbers, least: number, end: number): boolean {
  for (let row = 0; column && row < column.length; row++) {
    if (!(column[row] >= least && column[row] < end)) {
      return false;
    }
  }
  return true;
}

function arePositive(column: Numbers): boolean {
  return within(column, 0, Infinity);
}

function areFinite(column: Numbers): boolean {
  return within(column, -Number.MAX_VALUE, Infinity);
}

/** The model's enumerations count up from 0. */
function areMembers(column: Numbers, enumeration: object): boolean {
  const members = Object.values(enumeration).filter((value) => typeof value === 'number');
  return within(column, 0, members.length);
}
