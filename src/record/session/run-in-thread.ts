import type { Connection } from './connection';

/**
 * Evaluates code in a recorded thread, also while that spins. Gives `undefined` if it fails.
 * With `mayRequire` the code has a `require`, which V8 puts on the global object meanwhile.
 */
export async function runInThread(
  connection: Connection,
  expression: string,
  { mayRequire = false } = {},
): Promise<unknown> {
  try {
    const { result, exceptionDetails } = await connection.post('Runtime.evaluate', {
      expression,
      includeCommandLineAPI: mayRequire,
      returnByValue: true,
      disableBreaks: true,
      silent: true,
    });
    return exceptionDetails ? undefined : result.value;
  } catch (error) {
    if (String(error).includes('Execution was terminated')) {
      // A `worker.terminate()` or the timeout of `vm` hit this code in place of the program's,
      // which would now run on for ever.
      connection.tell('Runtime.terminateExecution');
    }
    return undefined;
  }
}
