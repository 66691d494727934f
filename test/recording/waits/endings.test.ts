import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { heatline } from '../../support/cli';
import { eventually, isWindows, LONG, project, recorderWith } from '../recorder/support';
import { SLEEP, WAITS, waitsOf } from './support';

const SERVER = `${SLEEP} import { EventEmitter, on } from 'node:events';
const requests = new EventEmitter(); setTimeout(() => process.exit(), ${LONG}); let sent = 0;
async function handle(id) {
  await sleep(5);
  if (id === 12) await new Promise(() => {});
  if (id === 20) setTimeout(() => console.log('pid', process.pid), 400);
}
const timer = setInterval(() => (++sent > 20 ? clearInterval(timer) : requests.emit('go', sent)), 20);
for await (const [id] of on(requests, 'go')) handle(id);
`;

it.skipIf(isWindows).each([
  ['precise', 'Stop'],
  ['precise', 'a kill'],
  ['inspector', 'a kill'],
])('keeps a hung request above an accept loop: %s, %s', async (collector, ending) => {
  const cwd = project({ 'main.mjs': SERVER });
  const recording = recorderWith(collector).startRecord(cwd, [process.execPath, 'main.mjs'], WAITS);
  const [, pid] = await recording.prints(/pid (\d+)/);

  const [parent] = readdirSync(recording.temporary).filter((name) => name.startsWith('heatline'));
  const folder = join(recording.temporary, parent);
  const live = [folder, ...readdirSync(folder).map((name) => join(folder, name))].find((path) =>
    readdirSync(path).includes('heatline-recording.json'),
  )!;
  await eventually(async () => (await waitsOf(live)).counts['main.mjs:4']).toBe(20);

  if (ending === 'Stop') {
    recording.child.kill('SIGINT');
  } else {
    process.kill(Number(pid), 'SIGKILL');
  }
  await recording.ended;
  const { at, places } = await waitsOf(recording.run);
  expect(places).toEqual(['main.mjs:5', 'main.mjs:4', 'main.mjs:9']);
  expect(at['main.mjs:4']).toMatchObject({ count: 20, stillWaiting: 0 });
  expect(at['main.mjs:5']).toMatchObject({ count: 1, stillWaiting: 1, standing: false });
  expect(at['main.mjs:5'].stillWaitingMs).toBeGreaterThan(400);
  expect(at['main.mjs:9']).toMatchObject({ stillWaiting: 1, standing: true, costMs: 0 });
  expect((await heatline(['report', recording.run])).stdout).toContain('1 still waiting');
});
