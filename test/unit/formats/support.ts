import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readProfile } from '../../../src/formats/read-profile';
import { NONE, type Profile } from '../../../src/model/profile';
import { scratchFolder } from '../../support/cli';
import { tracksOf } from '../../support/tracks';

export const callFrame = (functionName: string, lineNumber = -1, url = '') => ({
  functionName,
  scriptId: url ? '1' : '0',
  url,
  lineNumber,
  columnNumber: url ? 0 : -1,
});

export const APP = 'file:///app/x.js';

export interface TestNode {
  id: number;
  callFrame: ReturnType<typeof callFrame>;
  hitCount?: number;
  children?: number[];
  positionTicks?: { line: number; ticks: number }[];
}

/** (root) > a > b, with 30 samples in a (line 3) and then 60 in b (line 11), 1 ms apart. */
export const cleanProfile = () => ({
  nodes: [
    { id: 1, callFrame: callFrame('(root)'), hitCount: 0, children: [2] },
    {
      id: 2,
      callFrame: callFrame('a', 1, APP),
      hitCount: 30,
      children: [3],
      positionTicks: [{ line: 3, ticks: 30 }],
    },
    {
      id: 3,
      callFrame: callFrame('b', 9, APP),
      hitCount: 60,
      positionTicks: [{ line: 11, ticks: 60 }],
    },
  ] as TestNode[],
  startTime: 1e6,
  endTime: 1e6 + 90_000,
  samples: [...Array(30).fill(2), ...Array(60).fill(3)],
  timeDeltas: [0, ...Array(89).fill(1000)],
});
export const CLEAN_COUNTS = { 'a:3': 30, 'a > b:11': 60 };

export function changedProfile(change: (profile: ReturnType<typeof cleanProfile>) => unknown) {
  const profile = cleanProfile();
  change(profile);
  return profile;
}

export const newPath = (name = 'profile') => join(scratchFolder(), name);

/** Text and bytes are written as they are, and anything else as JSON. */
export function fileOf(content: unknown, path = newPath()) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(path, isRaw ? content : JSON.stringify(content));
  return path;
}

export const read = (content: unknown) => readProfile([fileOf(content)]);

/** Such as `a > b:11`, or `a:4 > b:11:7` where callers have lines and leaves columns. */
export function describeStack({ stacks, frames, functions }: Profile, leaf: number) {
  const parts = [];
  for (let stack = leaf; stack !== NONE; stack = stacks.parent[stack]) {
    const frame = stacks.frame[stack];
    const position = [frames.line[frame], frames.column[frame]].filter(Boolean);
    parts.push([functions.name[frames.function[frame]], ...position].join(':'));
  }
  return parts.reverse().join(' > ');
}

type KeyOf = (profile: Profile, stack: number) => string;

export const leafName: KeyOf = ({ stacks, frames, functions }, stack) =>
  functions.name[frames.function[stacks.frame[stack]]];

export const leafLine: KeyOf = (profile, stack) =>
  `${leafName(profile, stack)}:${profile.frames.line[profile.stacks.frame[stack]]}`;

/** Samples by stack, of all threads together. With `metric`, that metric's sums instead. */
export function sums(profile: Profile, keyOf: KeyOf = describeStack, metric?: number) {
  const result: Record<string, number> = {};
  for (const { samples } of tracksOf(profile)) {
    const column = metric === undefined ? samples.count : samples.values[metric];
    samples.stack.forEach((stack, row) => {
      const key = keyOf(profile, stack);
      const value = column?.[row] ?? (metric === undefined ? 1 : 0);
      result[key] = (Object.hasOwn(result, key) ? result[key] : 0) + value;
    });
  }
  return result;
}

export const milliseconds = (profile: Profile, keyOf: KeyOf = describeStack) =>
  sums(profile, keyOf, 0);

export const sampleTotal = (profile: Profile) => sums(profile, () => 'all').all;

export const traceEvent = (name: string, args: object, more: object = {}) => ({
  args,
  name,
  ph: 'P',
  pid: 7,
  tid: 1,
  ts: 0,
  id: '0x1',
  ...more,
});

/** One thread, `Main`, with three samples in `a` and `b`, in two chunks from another thread. */
export const traceEvents = () => [
  traceEvent('thread_name', { name: 'Main' }, { ph: 'M' }),
  traceEvent('process_name', { name: 'Renderer' }, { ph: 'M' }),
  traceEvent('RunTask', { data: { nodes: 'of another kind' } }, { ph: 'X' }),
  traceEvent('Profile', { data: { startTime: 1000 } }),
  traceEvent(
    'ProfileChunk',
    {
      data: {
        cpuProfile: {
          nodes: [
            { id: 1, callFrame: { functionName: '(root)', scriptId: 0 } },
            { id: 2, parent: 1, callFrame: { ...callFrame('a', 1, APP), scriptId: 5 } },
          ],
          samples: [2],
        },
        timeDeltas: [1000],
      },
    },
    { tid: 9, ts: 10 },
  ),
  traceEvent(
    'ProfileChunk',
    {
      data: {
        lines: [11, 3],
        columns: [7, 0],
        timeDeltas: [2000, 3000],
        cpuProfile: {
          nodes: [{ id: 3, parent: 2, callFrame: callFrame('b', 9, APP) }],
          samples: [3, 2],
        },
      },
    },
    { tid: 9, ts: 20 },
  ),
  traceEvent('ProfileChunk', { data: { endTime: 11_000 } }, { ts: 30 }),
];

/** The clean profile in the old form, which counts lines from 1 and its span in seconds. */
export function headProfile() {
  const node = (id: number, functionName: string, lineNumber: number, children: object[]) => ({
    children,
    id,
    functionName,
    lineNumber,
    url: lineNumber ? APP : '',
    scriptId: lineNumber ? 1 : 0,
    hitCount: 30 * (id - 1),
  });
  const { samples } = cleanProfile();
  return {
    head: node(1, '(root)', 0, [node(2, 'a', 2, [node(3, 'b', 10, [])])]),
    startTime: 1,
    endTime: 1.09,
    samples,
    timestamps: samples.map((_, row) => 1e6 + 1000 * row),
  };
}
