import { defineConfig } from 'vitest/config';

/** The groups take turns, two files at a time, so that no sampling test is starved. */
function group(name: string, groupOrder: number, options: object) {
  return {
    test: {
      name,
      include: [`test/${name}/**/*.test.ts`],
      sequence: { groupOrder },
      // Loading the source anew for each file would take a minute.
      isolate: false,
      restoreMocks: true,
      setupFiles: 'test/support/clean-up.ts',
      // No test uses TLS, and reading extra certificates can double the start of each process.
      env: { NODE_EXTRA_CA_CERTS: '' },
      ...options,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: 'test/support/check-tools.ts',
    // Set for a group, it would override `--maxWorkers`.
    maxWorkers: 2,
    projects: [
      group('unit', 0, { testTimeout: 60_000 }),
      group('server', 0, {
        testTimeout: 60_000,
        hookTimeout: 60_000,
        expect: { poll: { timeout: 10_000 } },
      }),
      group('recording', 1, { testTimeout: 120_000, hookTimeout: 120_000 }),
      group('wine', 1, { testTimeout: 120_000, globalSetup: 'test/wine/wine.ts' }),
      group('workbench', 2, {
        isolate: true,
        testTimeout: 180_000,
        hookTimeout: 300_000,
        expect: { poll: { timeout: 60_000, interval: 100 } },
      }),
    ],
  },
});
