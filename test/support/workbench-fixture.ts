import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { findEditor } from '../../scripts/editor';
import { scratchFolder } from './cli';
import { STILL_EXPLORER } from './report-page';
import { USUAL_VIEWPORT, Workbench } from './workbench';
import { BROWSER } from './workbench-browser';
import type { ServerOptions } from './workbench-server';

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

/** The folder that the workbench has open. */
export const FOLDER = scratchFolder();

let workbench: Workbench | undefined;
let obstacle: string | undefined;

/**
 * One workbench for all the suites of a test file, since a start costs as much as ten tests.
 * A test that fails leaves a screenshot in `test-results/`.
 */
export function shareWorkbench(options: ServerOptions = {}) {
  beforeAll(async () => {
    obstacle = await whyNoWorkbench();
    if (obstacle) {
      console.warn(obstacle);
    } else {
      const settings = { ...STILL_EXPLORER.settings, ...options.settings };
      workbench = await Workbench.start(FOLDER, { lean: true, ...options, settings });
    }
  });
  beforeEach(({ skip }) => skip(obstacle !== undefined, obstacle));
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') {
      await workbench?.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`);
    }
    await workbench?.reset();
  });
  afterAll(() => workbench?.stop());
}

/**
 * Gives a suite the shared workbench, with nothing in `FOLDER` but what `prepare` writes there.
 * Each test finds it `reset`, so none can build on another.
 */
export function useWorkbench(prepare: () => unknown, viewport = USUAL_VIEWPORT) {
  beforeAll(async () => {
    if (workbench) {
      readdirSync(FOLDER).forEach((name) => rmSync(join(FOLDER, name), { recursive: true }));
      await prepare();
      await workbench.page.setViewportSize(viewport);
      await workbench.command('Refresh Explorer');
    }
  });
  return () => workbench as Workbench;
}
