import { afterEach, expect, test, vi } from 'vitest';
import { Supervisor } from '../../src/extension/client/supervisor';

afterEach(() => void vi.useRealTimers());

/** Stand-in servers, numbered from 1 as they are tried. The first `failures` die as they start. */
function supervise(failures = 0) {
  const exits: (() => void)[] = [];
  const events: string[] = [];
  const supervisor = new Supervisor({
    async start(onExit) {
      if (exits.push(onExit) <= failures) {
        onExit();
        throw new Error('No start.');
      }
      return exits.length;
    },
    onCrash: () => events.push('crash'),
    onCrashLoop: () => events.push('loop'),
  });
  const crash = async () => exits[(await supervisor.server()) - 1]();
  return { supervisor, events, crash };
}

test('one server starts for all who ask, and none before', async () => {
  const { supervisor } = supervise();
  expect(await supervisor.running()).toBeUndefined();
  expect(await Promise.all([supervisor.server(), supervisor.server()])).toEqual([1, 1]);
});

test('a start that fails is tried again, and is no crash', async () => {
  const { supervisor, events } = supervise(1);
  expect(await supervisor.server()).toBe(2);
  expect(events).toEqual([]);
});

test('three failed starts are reported, and the next request tries anew', async () => {
  const { supervisor } = supervise(3);
  const [starting, running] = [supervisor.server(), supervisor.running()];
  await expect(starting).rejects.toThrow('could not start');
  expect(await running).toBeUndefined();
  expect(await supervisor.server()).toBe(4);
});

test('the third crash in ten minutes is a loop, after which a server can still be had', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { supervisor, events, crash } = supervise();
  for (const minute of [0, 6, 12, 13, 14]) {
    vi.setSystemTime(minute * 60_000);
    await crash();
  }
  expect(events).toEqual(['crash', 'crash', 'crash', 'loop', 'crash']);
  expect(await supervisor.server()).toBe(6);
});
