import type { TestChoice } from '../../protocol/tests';

export interface RunnerFiles {
  test: string;
  /** The runner's own script. `node:test` has none. */
  runner: string;
  /** Heatline's hook for this runner. */
  hook: string;
}

/** The words after `node` and its flags, which run the chosen tests once and without coverage. */
export function runnerArguments(
  { runner, pattern, entryPattern }: TestChoice,
  files: RunnerFiles,
  projectOptions: string[],
): string[] {
  switch (runner) {
    case 'node:test':
      // This is what `node --test` starts for each file, and it takes no name for a glob.
      return [
        `--require=${files.hook}`,
        `--test-name-pattern=${entryPattern}`,
        '--test-reporter=spec',
        files.test,
      ];
    case 'vitest':
      return [
        ...[files.runner, 'run', files.test, ...projectOptions],
        `--testNamePattern=${pattern}`,
        '--coverage.enabled=false',
        '--reporter=default',
        `--reporter=${files.hook}`,
      ];
    case 'jest':
      return [
        // Loaded first, because jest would put it through the project's transforms.
        `--require=${files.hook}`,
        ...[files.runner, files.test, '--runTestsByPath', ...projectOptions],
        `--testNamePattern=${pattern}`,
        '--coverage=false',
        '--runInBand',
        `--testRunner=${files.hook}`,
      ];
    case 'mocha':
      return [
        ...[files.runner, files.test, `--require=${files.hook}`, ...projectOptions],
        `--grep=${pattern}`,
        '--no-parallel',
      ];
  }
}
