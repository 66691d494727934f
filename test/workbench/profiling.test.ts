// Making runs from the editor, and what the installed extension offers around that.
import { join } from 'node:path';
import { describe } from 'vitest';
import { FOLDER, shareWorkbench } from '../support/workbench-fixture';

shareWorkbench({
  settings: {
    'chat.disableAIFeatures': false,
    'heatline.compare.maxRuns': 2,
    'heatline.vtunePath': join(FOLDER, 'no-vtune'),
  },
});

describe('launching', () => import('./profiling/launch.suite'));
describe('memory', () => import('./profiling/memory.suite'));
describe('comparing', () => import('./profiling/compare.suite'));
describe('the installed extension', () => import('./profiling/installed.suite'));
