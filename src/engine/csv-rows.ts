import type { ProfileViews } from '../analysis/profile-views';
import type { Selection } from '../analysis/view-types';
import { withSelfAndTotal, type FlatRow } from './flat-figures';

/** A row for each function, so that the self columns add up to the whole selection. */
export function csvRows(views: ProfileViews, selection: Selection): FlatRow[] {
  const { basis, rows } = views.view(hasFunctions(views) ? 'functions' : 'lines', selection, {});
  return rows.map((row) => {
    const { name, file, line, category } = row;
    const fields = { name, file, line, category, metric: basis.metric.name };
    return withSelfAndTotal(fields, row, basis.metric);
  });
}

/** A report without stacks is one of lines, and may not name their functions at all. */
function hasFunctions({ index }: ProfileViews): boolean {
  return index.profile.knows.stacks;
}
