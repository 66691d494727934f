// The entry that VS Code calls inside its extension host. `api.test.ts` bundles and starts it.
import Mocha from 'mocha';

export async function run() {
  const mocha = new Mocha({ ui: 'bdd', timeout: 90_000, color: false, failZero: true });
  mocha.suite.emit('pre-require', globalThis, 'api', mocha);
  await import('./extension.suite');
  const failures: string[] = [];
  const failureCount = await new Promise((resolve) => {
    mocha.run(resolve).on('fail', (test, error) => failures.push(`${test.title}: ${error.stack}`));
  });
  if (failureCount) {
    throw new Error(failures.join('\n\n') || 'No test ran.');
  }
}
