// Narrows a file of `node:test` to the chosen test, and marks when that runs.
import { createHook } from 'node:async_hooks';
import type * as NodeTest from 'node:test';
import { attempt } from '../../../record/attempt';
import { chosenSuite, mark, takeOrder, type HookOrder } from './hook-order';

/**
 * Node's own record of a test or suite. Its public pattern cannot tell a test from one of the same
 * name in another suite, and runs every subtest of a test.
 */
interface Test {
  name: string;
  signal: AbortSignal;
  subtests: Test[];
  /** On the clock of `process.hrtime`. */
  startTime: bigint | null;
  fn: () => void;
}

interface Context {
  signal: AbortSignal;
  skip(): void;
}

function follow(order: HookOrder): void {
  const { beforeEach, afterEach } = module.require('node:test') as typeof NodeTest;
  const pattern = new RegExp(order.choice.pattern);
  const parentPatterns = order.choice.parentPatterns.map((source) => new RegExp(source));
  const chosen = new WeakSet<AbortSignal>();
  const passedOver = new WeakSet<AbortSignal>();

  function beforeTest({ signal }: Context): void {
    const line = lineTo(root, signal) ?? [];
    const test = line.at(-1);
    const names = line.map(({ name }) => name);
    const fullName = names.join(' ');
    if (!test || line.some((outer) => chosen.has(outer.signal))) {
      return;
    }
    if (pattern.test(fullName)) {
      chosen.add(signal);
      const started = chosenSuite(order, line.slice(0, -1), ({ name }) => name)?.startTime;
      mark(order, 'start', typeof started === 'bigint' ? Number(started) / 1e6 : undefined);
    } else if (!parentPatterns.some((parent) => parent.test(fullName))) {
      passedOver.add(signal);
      test.fn = () => undefined;
    }
  }

  // The first hook makes Node create the root, which holds all the tests.
  const root = firstTestMadeBy(() =>
    beforeEach((context) => attempt(() => beforeTest(context as Context))),
  );
  afterEach((context) => {
    if (chosen.has(context.signal)) {
      mark(order, 'end');
    } else if (passedOver.has(context.signal)) {
      // Any earlier, and Node 20 would leave out the hooks that clean up after it.
      (context as Context).skip();
    }
  });
}

function firstTestMadeBy(action: () => void): Test | undefined {
  const tests: Test[] = [];
  const hook = createHook({
    init: (_id, type, _trigger, resource) => type === 'Test' && tests.push(resource as Test),
  });
  hook.enable();
  action();
  hook.disable();
  return tests.at(0);
}

/** The suites and tests under `parent` that lead to the test with this signal, which comes last. */
function lineTo(parent: Test | undefined, signal: AbortSignal): Test[] | undefined {
  for (const child of parent?.subtests ?? []) {
    const rest = child.signal === signal ? [] : lineTo(child, signal);
    if (rest) {
      return [child, ...rest];
    }
  }
  return undefined;
}

const order = takeOrder();
if (order) {
  // A process that the test forks gets these flags.
  process.execArgv = process.execArgv.filter((flag) => flag !== `--require=${__filename}`);
  attempt(() => follow(order));
}
