import { expect, it } from 'vitest';
import { start } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { project, recorderWith, withoutOwnWords } from '../recorder/support';
import { SLEEP, WAITS } from './support';

const PROGRAM = `${SLEEP} import { AsyncLocalStorage } from 'node:async_hooks';
const order = [];
async function steps(name) { order.push(name + 1); await null; order.push(name + 2); await { then: (go) => go() }; order.push(name + 3); }
steps('a'); Promise.resolve().then(() => order.push('then')).finally(() => order.push('finally')); steps('b');
queueMicrotask(() => order.push('micro')); process.nextTick(() => order.push('tick'));
await sleep(1);
await new Promise((go) => { setImmediate(() => order.push('immediate')); setImmediate(go); });
console.log(order.join());

const ownFrames = (error) => error.stack.split('\\n').filter((line) => !line.includes('node:internal'));
async function inner() { await sleep(1); throw new Error('deep'); }
async function outer() { await Promise.all([inner()]); }
await outer().catch((error) => console.log(ownFrames(error)));
console.log(Error.stackTraceLimit, String(Error.prepareStackTrace));

const pending = sleep(1).then(() => {});
console.log(pending, Reflect.ownKeys(pending), Object.isFrozen(Object.freeze(pending)));
await pending;

let collected = 0;
const registry = new FinalizationRegistry(() => collected++);
function abandon() {
  const never = new Promise(() => {});
  const done = sleep(1);
  for (const promise of [never, never.then(() => {}), (async () => { await never; })(), done, done.then(() => {})]) registry.register(promise);
}
abandon();
for (let i = 0; i < 50 && collected < 5; i++) { await sleep(5); gc(); }
console.log('collected', collected);

const storage = new AsyncLocalStorage();
const inStore = (id) => storage.run(id, async () => { await sleep(3 - id); return storage.getStore(); });
console.log(await Promise.all([inStore(1), inStore(2)]), storage.getStore());

process.once('unhandledRejection', (reason) => console.log('unhandled', reason));
const late = sleep(1).then(() => { throw 'late'; });
process.once('rejectionHandled', (promise) => console.log('handled', promise === late));
await sleep(20); late.catch(() => {}); await sleep(5);
process.on('exit', () => console.log('exit'));
sleep(1).then(() => { throw 'fatal'; });
`;

it.each(NODES)('leaves a program as it is on Node $major', async ({ path }) => {
  const cwd = project({ 'main.mjs': PROGRAM });
  const command = [path, '--expose-gc', 'main.mjs'];
  const plain = await start(command, { cwd }).ended;
  const measured = await recorderWith('auto').recordIn(cwd, command, WAITS);
  expect(plain.stdout).toContain('collected 5');
  expect(measured.stdout).toBe(plain.stdout);
  expect(measured.status).toBe(1);
  expect(withoutOwnWords(measured.stderr)).toBe(plain.stderr);
});
