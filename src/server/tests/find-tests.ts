import { dirname } from 'node:path';
import type { FoundTests } from '../../protocol/tests';
import { declaredTests } from './declared-tests';
import { patternsOf } from './test-patterns';
import { findTestProject } from './test-project';

/** Cypress has mocha's globals, but runs its tests in a browser. */
const BROWSER_TEST = /\.cy\.\w+$/;

/** The tests of a file that one of the known runners would run. `null` if it cannot be parsed. */
export async function findTests(path: string, text: string): Promise<FoundTests | null> {
  const declared = declaredTests(text, path);
  if (!declared) {
    return null;
  }
  const hasTests = declared.tests.length > 0 && !BROWSER_TEST.test(path);
  const project = hasTests ? await findTestProject(path, declared.runner) : undefined;
  if (!project) {
    return { folder: dirname(path), tests: [] };
  }
  const { runner, folder } = project;
  const patterns = patternsOf(declared.tests);
  const tests = declared.tests.map(({ title, start, end }, index) => ({
    title,
    start,
    end,
    choice: { runner, ...patterns[index] },
  }));
  return { folder, tests };
}
