import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { findEditor } from '../../scripts/editor';
import { Workbench, type WorkbenchOptions } from './workbench';
import { BROWSER } from './workbench-browser';

/** Why the workbench cannot be driven on this machine. In CI that is a failure, not a skip. */
export async function whyNoWorkbench() {
  if (process.env.CI) {
    return undefined;
  }
  if (!BROWSER) {
    return 'Install Chromium, Chrome or Edge to run the tests of what is on screen.';
  }
  const { kind } = await findEditor('code-server');
  return kind === 'code-server'
    ? undefined
    : 'Install code-server or micromamba to run the tests of what is on screen.';
}

/**
 * One workbench for all the tests of a file or suite, on the folder that `prepare` gives. Each test
 * finds it `reset`, so none can build on another. One that fails leaves a screenshot in `test-results/`.
 */
export function useWorkbench(prepare: () => string | Promise<string>, options?: WorkbenchOptions) {
  let workbench: Workbench | undefined;
  let obstacle: string | undefined;
  let isUsed = false;

  beforeAll(async () => {
    obstacle = await whyNoWorkbench();
    if (obstacle) {
      console.warn(obstacle);
    } else {
      workbench = await Workbench.start(await prepare(), options);
    }
  });
  beforeEach(async ({ skip }) => {
    skip(obstacle !== undefined, obstacle);
    if (isUsed) {
      await workbench?.reset();
    }
    isUsed = true;
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') {
      await workbench?.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`);
    }
  });
  afterAll(() => workbench?.stop());

  return () => workbench as Workbench;
}
