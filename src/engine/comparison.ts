import { ComparedRuns } from '../analysis/compare/compared-runs';
import { LineTracker } from '../sources/edits/line-tracker';
import type { Run } from './run';

export class Comparison extends ComparedRuns {
  constructor(base: Run[], head: Run[]) {
    super(base, head, (before, after) => new LineTracker(before, after));
  }
}
