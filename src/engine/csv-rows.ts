import type { ProfileViews } from '../analysis/profile-views';
import type { Selection } from '../analysis/view-types';
import { flatSelfAndTotal, type FlatRow } from './flat-figures';

/** A row for each function, so that the self columns add up to the whole selection. */
export function csvRows(views: ProfileViews, selection: Selection): FlatRow[] {
  const { basis, rows } = views.view(hasFunctions(views) ? 'functions' : 'lines', selection, {});
  return rows.map((row) => ({
    name: row.name,
    file: row.file,
    line: row.line,
    category: row.category,
    metric: basis.metric.name,
    ...flatSelfAndTotal(row, basis.metric),
  }));
}

/** A report without stacks is one of lines, and may not name their functions at all. */
function hasFunctions({ index }: ProfileViews): boolean {
  return index.profile.knows.stacks;
}
