import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { scratchFolder } from '../../support/cli';
import { CLEAN_COUNTS, cleanProfile, fileOf, read, sampleTotal, sums } from './support';
import { traceEvent, traceEvents } from './support';

const hermes = {
  traceEvents: [{ name: 'thread_name', ph: 'M', pid: 40, tid: '41', args: { name: 'js' } }],
  samples: [{ cpu: '-1', name: '', ts: '2000', pid: 40, tid: '41', weight: '1', sf: 1 }],
  stackFrames: { 1: { name: '[root]', category: 'root' } },
};
const speedscope = { shared: { frames: [{ name: 'a' }] }, profiles: [{ type: 'sampled' }] };
const firefox = { meta: { interval: 1, stackwalk: 1 }, libs: [], threads: [{ samples: {} }] };

async function expectRefusal(content: unknown, name: string) {
  const { message } = await read(content).catch((error) => error);
  expect(message).toMatch(new RegExp(`${name}[^;]*, which Heatline does not read; \\w+`));
  expect(message).not.toMatch(/damaged|not a profile/);
}

test.each<[string, unknown]>([
  ['Hermes', hermes],
  ['Hermes', JSON.stringify(hermes, null, 2)],
  ['Hermes', { ...hermes, samples: [] }],
  ['speedscope', speedscope],
  ['speedscope', `\ufeff${JSON.stringify(speedscope, null, '\t')}`],
  ['Firefox Profiler', firefox],
  ['Firefox Profiler', gzipSync(JSON.stringify(firefox))],
  ['folded stacks', 'main;load;parse 12\nmain;run 30\n'],
  ['folded stacks', 'node 3\r\nnode;JS:~a /app/a.js:1:9;b 30\r\n'],
  ['Self-Profiling', { frames: [{ name: 'a', resourceId: 0 }], samples: [{ timestamp: 1 }] }],
  ['Safari', { version: 1, recording: { displayName: 'Timeline Recording 1' } }],
  ['Pyroscope', { flamebearer: { names: ['total'] } }],
  ['coverage', { '/app/a.js': { path: '/app/a.js', statementMap: {} } }],
  ['coverage', 'TN:\nSF:/app/a.js\nDA:1,1\nend_of_record\n'],
  ['perf', Buffer.from('PERFILE2h\0\0\0\0\0\0\0')],
  ['perf script', 'node 812 5091.100200:   250000 cpu-clock: \n\t  7f3a2c main+0x1c (/bin/node)\n'],
  ['Perfetto', Buffer.from('0a13a2021082477a76b28d42ba81dc33326d57a079'.repeat(5), 'hex')],
  ['picture', '<?xml version="1.0"?>\n<svg version="1.1"></svg>'],
  ['ZIP', Buffer.from('504b03041400', 'hex')],
  ['zstd', Buffer.from('28b52ffd0400', 'hex')],
])('%s is refused by its name, with a way out (%#)', (name, content) =>
  expectRefusal(content, name),
);

test("Node's other outputs are refused by their names", async () => {
  const cwd = scratchFolder();
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { cwd, stdio: 'pipe', maxBuffer: Infinity });
  const made = (ending: string) =>
    readFileSync(
      join(
        cwd,
        readdirSync(cwd).find((name) => name.endsWith(ending))!,
      ),
    );
  const program = `v8.writeHeapSnapshot()`;
  execFileSync(process.execPath, ['-e', program], {
    cwd,
    env: { ...process.env, NODE_V8_COVERAGE: cwd },
  });
  await expectRefusal(made('.heapsnapshot'), 'heap snapshot');
  await expectRefusal(made('.json'), 'coverage');

  fileOf('v8-version,11,3,244,8,0\ntick,0x1010,1000,0,0x0,0\n', join(cwd, 'v8.log'));
  await expectRefusal(node('--prof-process', 'v8.log'), 'prof-process');
});

test("a profile that merely holds another format's words still opens", async () => {
  const words = { stackwalk: 1, statementMap: {}, type: 'sampled' };
  expect(sums(await read({ ...cleanProfile(), words }))).toEqual(CLEAN_COUNTS);
  expect(sampleTotal(await read([traceEvent('Other', words), ...traceEvents()]))).toBe(3);
});

test('in a folder, a profile of such a kind is named', async () => {
  const folder = scratchFolder();
  fileOf(hermes, join(folder, 'app.cpuprofile'));
  await expect(readProfile([folder])).rejects.toThrow(/Hermes/);
  fileOf(cleanProfile(), join(folder, 'node.cpuprofile'));
  expect((await readProfile([folder])).warnings).toEqual([
    expect.stringMatching(/left out.*Hermes/),
  ]);
});
