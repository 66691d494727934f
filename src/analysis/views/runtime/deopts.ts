import { explainDeopt } from './explanations';
import { positionOrNull } from '../../indexes/profile-index';
import { perSlice, type Slice } from '../../slice/slice';
import { page } from '../paging';
import type { DeoptRow, Page, PageQuery } from '../../view-types';

/** A function is hot from this share of self time. Any program deoptimises cold code all the time. */
const HOT_SHARE = 0.01;

/** One row for each position and reason: those in hot functions first, then the most repeated. */
export const deoptRows = perSlice((slice): DeoptRow[] => {
  const { index, profile } = slice;
  const { fromMs = -Infinity, toMs = Infinity } = slice.selection;
  const threads = new Set(slice.threads);
  const { self, total } = slice.matchingFunctions();
  const rows = new Map<string, DeoptRow>();
  for (const { frame, thread, time, reason } of profile.deopts) {
    const func = profile.frames.function[frame];
    const ms = time - profile.startTime;
    const isSelected = threads.has(thread) && ms >= fromMs && ms < toMs;
    if (isSelected && (!slice.filtersRows || total.has(func))) {
      const column = profile.frames.column[frame];
      const key = [func, profile.frames.line[frame], column, reason].join();
      const row = rows.get(key) ?? {
        ...index.functionRef(func),
        ...index.placeOfFrame(frame),
        column: positionOrNull(column),
        reason,
        explanation: explainDeopt(reason),
        count: 0,
        hot: slice.shareOf(self.values[func]) >= HOT_SHARE,
      };
      row.count++;
      rows.set(key, row);
    }
  }
  return [...rows.values()].sort((a, b) => Number(b.hot) - Number(a.hot) || b.count - a.count);
});

export function deoptsView(slice: Slice, query: PageQuery): Page<DeoptRow> {
  const basis = slice.basis(
    !slice.knows.deopts &&
      'This profile does not record deoptimisations; record it with the precise collector.',
  );
  return page(basis, deoptRows(slice), query, (row) => row);
}
