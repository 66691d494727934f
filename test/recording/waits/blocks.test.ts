import { expect, it } from 'vitest';
import { record, report } from '../../support/cli';
import { isWindows, LONG, project, RECORDERS, recorderWith } from '../recorder/support';
import { SLEEP } from './support';

const PROGRAM = `${SLEEP}
import { spin } from 'library';

function hold() {
  spin(300);
}
await sleep(200);
hold();
await sleep(200);
for (let i = 0; i < 200; i++) await new Promise((go) => setImmediate(() => go(spin(2))));
`;

const LIBRARY =
  'exports.spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };';

it.each(RECORDERS)(
  'tells one long callback from many short ones on Node $major, $collector',
  async ({ path, collector }) => {
    const cwd = project({ 'main.mjs': PROGRAM, 'node_modules/library/index.js': LIBRARY });
    const run = await record([path, 'main.mjs'], ['--collector', collector], { cwd });
    const { rows } = await report(run, 'blocks');
    // A busy machine can stretch Node's start, or one short turn, to a block of its own.
    const held = rows.filter(({ heldBy }) => heldBy.some(({ name }) => name === 'hold'));
    expect(held).toHaveLength(1);
    expect(held[0]).toMatchObject({ thread: 'main', estimated: false });
    expect(held[0].heldBy).toContainEqual(expect.objectContaining({ name: 'hold', line: 5 }));
    expect(held[0].durationMs).toBeGreaterThan(280);
    expect(held[0].durationMs).toBeLessThan(600);
    const later = rows.filter(({ fromMs }) => fromMs > held[0].fromMs);
    expect(later.filter(({ durationMs }) => durationMs > 190)).toEqual([]);
  },
);

it.skipIf(isWindows)('lists a stretch that a kill cut short', async () => {
  const cwd = project({
    'main.js': `setTimeout(() => { work('before', 400); console.log('pid', process.pid); work('stuck', ${LONG}); }, 300);`,
  });
  const recording = recorderWith('auto').startRecord(cwd, [process.execPath, 'main.js']);
  process.kill(Number((await recording.prints(/pid (\d+)/))[1]), 'SIGKILL');
  await recording.ended;
  const [longest] = (await report(recording.run, 'blocks')).rows;
  expect(longest.fromMs).toBeGreaterThan(280);
  expect(longest.durationMs).toBeGreaterThan(350);
});
