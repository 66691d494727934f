import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { scratchFolder } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { CLEAN_COUNTS, cleanProfile, leafLine, milliseconds, read, sums } from './support';
import { traceEvent, traceEvents } from './support';

const TIMES = { a: 2, 'a > b:11:7': 3, 'a:3': 4 };

test.each([
  ['an array', traceEvents()],
  ['an object', { metadata: { nodes: 1 }, traceEvents: traceEvents(), displayTimeUnit: 'ns' }],
  ['events out of order', traceEvents().reverse()],
  ['a local id', JSON.stringify(traceEvents()).replaceAll('"id":"0x1"', '"id2":{"local":"0x1"}')],
])('%s gives each sample its own line and column', async (_, content) => {
  const profile = await read(content);
  expect(milliseconds(profile)).toEqual(TIMES);
  expect(profile.threads).toMatchObject([{ name: 'Main', process: 'Renderer', pid: 7 }]);
  expect(profile.measurements[0].knows.positions).toBe('leaf');
  expect(profile.warnings).toEqual([]);
});

test('each process and thread has its own nodes, under whatever id', async () => {
  const other = traceEvents().map((event) => ({ ...event, pid: 8 }));
  const whole = traceEvent('CpuProfile', { data: { cpuProfile: cleanProfile() } }, { tid: 2 });
  const profile = await read([...traceEvents(), ...other, whole]);
  expect(profile.threads.map(({ pid, name }) => `${pid} ${name}`)).toEqual([
    '7 Main',
    '8 Main',
    '7 thread 2',
  ]);
  expect(sums(profile)).toEqual({ ...CLEAN_COUNTS, a: 2, 'a > b:11:7': 2, 'a:3': 32 });
});

test('a thread that is profiled twice at once counts once', async () => {
  const again = traceEvents().map((event) => ({ ...event, id: '0x2' }));
  const profile = await read([...traceEvents(), ...again]);
  expect(milliseconds(profile)).toEqual(TIMES);
  expect(profile.warnings.join()).toContain('twice at once');
});

test('a cut-off trace keeps its whole events', async () => {
  const text = JSON.stringify(traceEvents());
  const profile = await read(text.slice(0, text.indexOf('"columns"')));
  expect(sums(profile)).toEqual({ a: 1 });
  expect(profile.warnings.join()).toContain('incomplete');
});

test('a chunk that lacks times does not shift those of the next', async () => {
  const profile = await read(JSON.stringify(traceEvents()).replace(',"timeDeltas":[1000]', ''));
  expect(milliseconds(profile)['a > b:11:7']).toBe(3);
  expect(profile.warnings.join()).toContain('no time');
});

test.each(NODES)("Node $major's own trace opens", async ({ path }) => {
  const cwd = scratchFolder();
  const program = `const session = new (require('node:inspector').Session)();
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.start');
    (function spin() { for (let i = 0, x = 1; i < 2e7; i++) x = (x * 31 + i) % 1000003; })();
    session.post('Profiler.stop');`;
  const categories = '--trace-event-categories=disabled-by-default-v8.cpu_profiler';
  execFileSync(path, [categories, '--eval', program], { cwd });
  const profile = await readProfile([join(cwd, 'node_trace.1.log')]);
  expect(profile.threads).toHaveLength(1);
  expect(sums(profile, leafLine)['spin:5']).toBeGreaterThan(0);
});
