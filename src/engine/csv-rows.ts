import type { ProfileViews } from '../analysis/profile-views';
import type { Selection } from '../analysis/view-types';
import { withCost, withSelfAndTotal, type FlatRow } from './flat-figures';

/** A row for each function, so that the self columns add up to the whole selection. */
export function csvRows(views: ProfileViews, selection: Selection): FlatRow[] {
  // A report without stacks is one of lines, and may not name their functions at all.
  const view = views.slice(selection).knows.stacks ? 'functions' : 'lines';
  const { basis, rows } = views.view(view, selection, {});
  return rows.map((row) => {
    const { name, file, line, category } = row;
    const fields = { name, file, line, category, metric: basis.metric.name };
    return withCost(withSelfAndTotal(fields, row, basis.metric), row.cost, basis.metric);
  });
}
