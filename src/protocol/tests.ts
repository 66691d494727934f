/** A test as the server finds it in a file, and as the debug adapter runs it. */

export const TEST_RUNNERS = ['node:test', 'vitest', 'jest', 'mocha'] as const;
export type TestRunner = (typeof TEST_RUNNERS)[number];

/** Picks a test or suite by name, so that it is found again after an edit. Patterns are regular expressions. */
export interface TestChoice {
  runner: TestRunner;
  isSuite: boolean;
  /** Matches the full name of each chosen test: its suites' names and its own, joined by spaces. */
  pattern: string;
  /** For a subtest of `node:test`: the full names of the tests that must run to reach it. */
  parentPatterns: string[];
  /** Matches the own name of the outermost of those, or else of the choice itself. */
  entryPattern: string;
  /** Another test of the file cannot be told from this one by its name. */
  hasNamesake: boolean;
}

export interface FoundTest {
  title: string;
  /** Offsets in the text. A suite comes before the tests in it. */
  start: number;
  end: number;
  choice: TestChoice;
}

export interface FoundTests {
  /** Where the runner is started. */
  folder: string;
  tests: FoundTest[];
}

/** Characters. A longer text is generated, and would hold up the server at each keystroke. */
export const LONGEST_TEST_FILE = 1_000_000;

/** Spares most files a look by the server, and most windows the server's start. */
export function mayHoldTests(text: string): boolean {
  const callOrImport =
    /(?<![.\w$])(?:test|it|describe|suite)(?:\.\w+)*\s*[(`]|['"](?:node:test|vitest|@jest\/globals|mocha)['"]/;
  return text.length <= LONGEST_TEST_FILE && callOrImport.test(text);
}
