/** The ways in which a grid gets its rows. */
import { useState } from 'preact/hooks';
import { useAnswer, type Answer } from '../host/use-answer';
import type { Rows } from './grid-types';
import { ROW_HEIGHT } from './use-virtualizer';

export interface RowPage<Row> {
  rows: Row[];
  rowCount: number;
}

export type FetchPage<Page> = (offset: number, limit: number) => Promise<Page>;

export interface Paged<Page extends RowPage<unknown>> {
  answer: Answer<Page>;
  rows: Rows<Page['rows'][number]>;
}

/** The rows at hand move in steps of this many, and reach a step or more past those on screen. */
const STEP = 30;

export function listedRows<Row>(list: Row[]): Rows<Row> {
  return {
    count: list.length,
    pending: false,
    at: (index) => list[index],
    fetch: (offset, limit) => Promise.resolve(list.slice(offset, offset + limit)),
  };
}

/**
 * Keeps only the rows around the screen, and fetches them again when `question` changes.
 * With the grid's `order`, it goes to the top when the grid does, and saves a request.
 */
export function usePagedRows<Page extends RowPage<unknown>>(
  question: unknown,
  fetchPage: FetchPage<Page>,
  order: unknown = null,
): Paged<Page> {
  const start = { order: JSON.stringify(order), offset: 0 };
  const [scrolled, setScrolled] = useState(start);
  const { offset } = scrolled.order === start.order ? scrolled : start;
  const scrollTo = (firstIndex: number): void => {
    const wanted = Math.max(0, Math.floor(firstIndex / STEP) - 1) * STEP;
    if (wanted !== scrolled.offset || scrolled.order !== start.order) {
      setScrolled({ ...start, offset: wanted });
    }
  };
  const limit = STEP * (Math.ceil(window.innerHeight / ROW_HEIGHT / STEP) + 3);
  const answer = useAnswer([question, offset, limit], async () => ({
    ...(await fetchPage(offset, limit)),
    offset,
  }));
  const page = answer.value;
  return {
    answer,
    rows: {
      count: page?.rowCount ?? 0,
      pending: answer.pending,
      at: (index) => page?.rows[index - page.offset],
      fetch: async (from, count) => (await fetchPage(from, count)).rows,
      onScroll: scrollTo,
    },
  };
}
