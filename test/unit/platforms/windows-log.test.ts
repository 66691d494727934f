import { describe, expect, test } from 'vitest';
import { isNoteOn, type FallbackNote } from '../../../src/formats/v8-log/folder/fallback-note';
import { processMarkName, recordedLogs } from '../../../src/formats/v8-log/folder/log-name';
import { tracksOf } from '../../support/tracks';
import { code, NODE_24, NODE_26, readRecords, stacksOf, tick } from '../v8-log/support';

const ticksEvery = (gap: number, count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => tick(from + index * gap, [0x1010]));

const read = (version: string, ticks: string[]) =>
  readRecords([
    version,
    'v8-platform,windows,unknown',
    'profiler,begin,1000',
    code(0x1000, 'work C:\\\\app\\\\a.js:1:1'),
    ...ticks,
  ]);

describe.each([NODE_24, NODE_26])('a log from Windows with %s', (version) => {
  test("has the timer's interval, and the gaps between its ticks are work", async () => {
    const profile = await read(version, ticksEvery(15.625, 43));
    const { samples } = tracksOf(profile)[0];

    expect(profile.run.intervalMicroseconds).toBe(15_600);
    expect(profile.warnings.join()).toContain("Windows' timer");
    expect(stacksOf(profile).filter((stack) => !stack.startsWith('work'))).toEqual([]);
    expect(samples.stack).toHaveLength(43);
    expect(profile.endTime - profile.startTime).toBeCloseTo(43 * 15.625, 0);
  });

  test('keeps the interval that was asked for where the timer is fine', async () => {
    const profile = await read(version, ticksEvery(1.125, 100));
    expect(profile.run.intervalMicroseconds).toBe(1000);
    expect(profile.warnings.join()).not.toContain('timer');
  });
});

test('a real wait on Windows is still idle, and no part of the interval', async () => {
  const profile = await read(NODE_26, [...ticksEvery(15.625, 5), ...ticksEvery(15.625, 5, 200)]);
  expect(profile.run.intervalMicroseconds).toBe(15_600);
  expect(stacksOf(profile).filter((stack) => stack === '(idle)')).toHaveLength(1);
});

describe('when two processes of a run have had one id', () => {
  const logAt = (time: number) => `isolate-000001F2-700-${time}.log`;
  const marks = [processMarkName(700, 1040), processMarkName(700, 5040)];
  const logs = recordedLogs([...[1000, 1200, 5000, 5200].map(logAt), ...marks]);

  test('each has its own main thread and workers', () => {
    expect(logs.map(({ mainFile }) => mainFile)).toEqual([1000, 1000, 5000, 5000].map(logAt));
  });

  test("one's fallback silences only its own logs", () => {
    const note: FallbackNote = { pid: 700, process: 'a.js', obstacle: '', life: [4990, 5100] };
    expect(logs.map((log) => isNoteOn(note, log))).toEqual([false, false, true, true]);
  });
});
