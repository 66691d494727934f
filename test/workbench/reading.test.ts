// Reading runs that are already there: in the editor, and in the report.
import { describe } from 'vitest';
import { shareWorkbench } from '../support/workbench-fixture';

shareWorkbench();

describe('heat', () => import('./reading/heat.suite'));
describe('cost', () => import('./reading/cost.suite'));
describe('report views', () => import('./reading/report-views.suite'));
describe('report runs', () => import('./reading/report-runs.suite'));
describe('a small screen', () => import('./reading/small-screen.suite'));
