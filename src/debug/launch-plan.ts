import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { LaunchAttributes } from '../protocol/debug';
import type { Invocation } from '../record/launchers/launcher';
import type { Review } from '../record/recording';
import { invocationOf } from './invocation';
import { reviewLaunch } from './review';
import { testInvocation } from './tests/test-invocation';
import { reviewTest } from './tests/test-time';

/** It can be recorded any number of times, one after another. */
export interface LaunchPlan extends Invocation {
  review: Review;
}

/** Throws if the launch cannot be started. */
export function planLaunch(attributes: LaunchAttributes): LaunchPlan {
  const { test, program } = attributes;
  if (!test || !program) {
    const invocation = invocationOf(attributes);
    return { ...invocation, review: reviewLaunch(attributes, invocation.cwd) };
  }
  const node = invocationOf({ ...attributes, program: undefined, args: undefined });
  const marksFile = join(tmpdir(), `heatline-test-${randomUUID()}`);
  return {
    ...testInvocation(node, resolve(node.cwd, program), test, marksFile),
    review: reviewTest(test, marksFile),
  };
}
