// A root hook plugin of mocha's: it leaves out other files' tests, and marks when the chosen run.
import { realpathSync } from 'node:fs';
import { attempt } from '../../../record/attempt';
import { chosenSuite, mark, monotonicNow, takeOrder, type HookOrder } from './hook-order';

/** The parts of mocha's objects that are used here. */
interface Suite {
  title: string;
  parent?: Suite;
  suites: Suite[];
  tests: { file?: string }[];
  beforeAll(hook: () => void): void;
  getHooks(name: 'beforeAll'): unknown[];
}

interface Context {
  test: { parent: Suite };
  currentTest: { parent: Suite };
}

const order = takeOrder();
const suiteStarts = new Map<Suite | undefined, number>();

/** The files that the project's `spec` setting names are loaded as well. */
function dropOtherFiles(suite: Suite, { file }: HookOrder): void {
  suite.tests = suite.tests.filter((test) => test.file && realpathSync(test.file) === file);
}

function noteStart(suite: Suite): void {
  suite.beforeAll(() => void suiteStarts.set(suite, monotonicNow()));
  const hooks = suite.getHooks('beforeAll');
  hooks.unshift(hooks.pop());
}

function suitesUnder({ suites }: Suite): Suite[] {
  return suites.flatMap((suite) => [suite, ...suitesUnder(suite)]);
}

/** The outermost first, without the root. */
function lineTo(suite: Suite): Suite[] {
  return suite.parent ? [...lineTo(suite.parent), suite] : [];
}

export const mochaHooks = order && {
  beforeAll(this: Context): void {
    attempt(() => {
      const root = this.test.parent;
      [root, ...suitesUnder(root)].forEach((suite) => dropOtherFiles(suite, order));
      suitesUnder(root).forEach(noteStart);
    });
  },
  beforeEach(this: Context): void {
    const suite = chosenSuite(order, lineTo(this.currentTest.parent), ({ title }) => title);
    mark(order, 'start', suiteStarts.get(suite));
  },
  afterEach(): void {
    mark(order, 'end');
  },
};
