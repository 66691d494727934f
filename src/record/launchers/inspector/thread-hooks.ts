import type * as Inspector from 'node:inspector';
import type * as V8 from 'node:v8';
import * as vm from 'node:vm';
import { isCollectingCoverage } from '../../session/coverage-check';
import type { ThreadHooks } from './helper-protocol';

/** What the helper calls in a recorded thread. */
export function createHooks(inspector: typeof Inspector): ThreadHooks {
  const writesCoverageAtExit = Boolean(process.env.NODE_V8_COVERAGE) && !isTestRunnerCollecting();
  // It must outlive the helper's session: were it collected, it would disconnect too.
  let coverageSession: Inspector.Session | undefined;
  // Taken before it is wrapped to report the program's own use.
  const { post } = inspector.Session.prototype as {
    post: (method: string, params?: object) => void;
  };
  return {
    console: inspector.console,
    saveCoverage() {
      if (writesCoverageAtExit && isCollectingCoverage(vm)) {
        (module.require('node:v8') as typeof V8).takeCoverage();
        coverageSession = new inspector.Session();
      }
    },
    resumeCoverage() {
      if (coverageSession) {
        coverageSession.connect();
        post.call(coverageSession, 'Profiler.enable');
        const options = { callCount: true, detailed: true };
        post.call(coverageSession, 'Profiler.startPreciseCoverage', options);
      }
    },
  };
}

/** Node's test runner takes the figures itself, before the process ends. */
function isTestRunnerCollecting(): boolean {
  return process.execArgv.includes('--experimental-test-coverage');
}
