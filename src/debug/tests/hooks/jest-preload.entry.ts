// Stands in for jest's `testRunner`: it runs jest-circus, and marks when the chosen tests run.
import { createRequire } from 'node:module';
import { attempt } from '../../../record/attempt';
import { chosenSuite, mark, monotonicNow, takeOrder, type HookOrder } from './hook-order';

/** The parts of jest-circus's events that are read here. */
interface Block {
  name: string;
  parent?: Block;
  children?: Block[];
}

interface Test extends Block {
  concurrent?: boolean;
  fn: (...args: unknown[]) => unknown;
}

interface TestEvent {
  name: string;
  test?: Test;
  describeBlock?: Block;
  hook?: { type: string };
}

interface State {
  testNamePattern?: RegExp | null;
  currentlyRunningTest?: Test | null;
  rootDescribeBlock: Block;
}

interface Environment {
  handleTestEvent?(event: TestEvent, state: State): unknown;
}

type TestRunner = (
  globalConfig: unknown,
  config: unknown,
  environment: Environment,
  ...rest: unknown[]
) => unknown;

/** Each depends on the next, which is all that a strict package manager lets it find. */
const WAY_TO_CIRCUS = ['jest-cli', 'jest-config', 'jest-circus/runner'];

function eventListener(order: HookOrder): (event: TestEvent, state: State) => void {
  const blockStarts = new Map<Block | undefined, number>();
  const running = new Set<Test>();

  function start(test: Test | null | undefined): void {
    if (test && !running.has(test)) {
      running.add(test);
      const suite = chosenSuite(order, suitesAround(test), ({ name }) => name);
      mark(order, 'start', blockStarts.get(suite));
    }
  }

  /** A concurrent test starts ahead of its events. */
  function watchIfConcurrent(test: Test): void {
    if (test.concurrent) {
      test.fn = new Proxy(test.fn, {
        apply(body, self, args): unknown {
          start(test);
          return Reflect.apply(body, self, args);
        },
      });
    }
  }

  return ({ name, test, describeBlock, hook }, state) => {
    if (name === 'run_start') {
      // jest's own copy ignores case.
      state.testNamePattern = new RegExp(order.choice.pattern);
      testsIn(state.rootDescribeBlock).forEach(watchIfConcurrent);
    } else if (name === 'run_describe_start') {
      blockStarts.set(describeBlock, monotonicNow());
    } else if (name === 'hook_start' && hook?.type === 'beforeEach') {
      start(state.currentlyRunningTest);
    } else if (name === 'test_fn_start') {
      start(test);
    } else if (name === 'test_done' && test && running.delete(test)) {
      mark(order, 'end');
    }
  };
}

function testsIn(block: Block): Test[] {
  return block.children?.flatMap(testsIn) ?? [block as Test];
}

/** The outermost first, without the file's own block. */
function suitesAround({ parent }: Block): Block[] {
  return parent?.parent ? [...suitesAround(parent), parent] : [];
}

const order = takeOrder();

const runTests: TestRunner = (globalConfig, config, environment, ...rest) => {
  const path = WAY_TO_CIRCUS.reduce(
    (from, name) => createRequire(from).resolve(name),
    order?.runnerScript ?? process.argv[1],
  );
  const loaded = module.require(path) as TestRunner | { default: TestRunner };
  if (order) {
    const listen = eventListener(order);
    const projectListener = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      attempt(() => listen(event, state));
      return projectListener?.(event, state);
    };
  }
  const circus = typeof loaded === 'function' ? loaded : loaded.default;
  return circus(globalConfig, config, environment, ...rest);
};

process.execArgv = process.execArgv.filter((flag) => flag !== `--require=${__filename}`);

export default runTests;
