/** What the recorder asks of the hook in a test runner, and the marks with which that answers. */
import { appendFileSync } from 'node:fs';
import type { TestChoice } from '../../../protocol/tests';
import { attempt } from '../../../record/attempt';

export const ORDER_VARIABLE = 'HEATLINE_TEST';

export interface HookOrder {
  choice: TestChoice;
  /** These two are real paths. */
  file: string;
  runnerScript: string;
  /** Takes one `Mark` a line, as JSON. Each start gets an end, unless the runner dies first. */
  marksFile: string;
}

export interface Mark {
  edge: 'start' | 'end';
  /** Milliseconds. */
  wallTime: number;
  monotonicTime: number;
  /** The id of a process whose main thread only directs the tests. */
  supervisor?: number;
}

/** Kept from before a test can put fake timers in their place. */
const { hrtime } = process;
const { bigint: nanoseconds } = hrtime as { bigint: () => bigint };
const wallClock = Date.now;

/** The tests do not see the variable, and what they start inherits no order. */
export function takeOrder(): HookOrder | undefined {
  const text = process.env[ORDER_VARIABLE];
  delete process.env[ORDER_VARIABLE];
  if (text === undefined) {
    return undefined;
  }
  const order = JSON.parse(text) as HookOrder;
  // The first write takes milliseconds, which the first mark would add to the test's time.
  attempt(() => appendFileSync(order.marksFile, '\n'));
  return order;
}

export function monotonicNow(): number {
  return Number(nanoseconds()) / 1e6;
}

const WALL_CLOCK_LEAD = wallClock() - monotonicNow();

export function monotonicAt(wallTime: number): number {
  return wallTime - WALL_CLOCK_LEAD;
}

export function mark(
  { marksFile }: HookOrder,
  edge: Mark['edge'],
  monotonicTime: number = monotonicNow(),
  supervisor?: number,
): void {
  const line: Mark = { edge, wallTime: monotonicTime + WALL_CLOCK_LEAD, monotonicTime, supervisor };
  attempt(() => appendFileSync(marksFile, `${JSON.stringify(line)}\n`));
}

/**
 * Of the suites around a chosen test, the outermost first, the one that was chosen. Its time begins
 * with its `beforeAll` hooks.
 */
export function chosenSuite<Suite>(
  { choice }: HookOrder,
  suites: Suite[],
  nameOf: (suite: Suite) => string,
): Suite | undefined {
  const pattern = new RegExp(choice.pattern);
  const fullName = (depth: number): string =>
    suites
      .slice(0, depth + 1)
      .map(nameOf)
      .join(' ');
  return choice.isSuite
    ? suites.find((_, depth) => pattern.test(`${fullName(depth)} `))
    : undefined;
}
