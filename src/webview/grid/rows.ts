/** The ways in which a grid gets its rows. */
import { useState } from 'preact/hooks';
import { useAnswer, type Answer } from '../host/use-answer';
import type { Rows } from './grid-types';

export interface RowPage<Row> {
  rows: Row[];
  rowCount: number;
}

export type FetchPage<Page> = (offset: number, limit: number) => Promise<Page>;

export interface Paged<Page extends RowPage<unknown>> {
  answer: Answer<Page>;
  rows: Rows<Page['rows'][number]>;
}

/** The rows at hand move in steps of this many, and reach past the tallest screen. */
const STEP = 50;
const ROWS_AT_HAND = 5 * STEP;

export function listedRows<Row>(list: Row[]): Rows<Row> {
  return {
    count: list.length,
    pending: false,
    at: (index) => list[index],
    fetch: (offset, limit) => Promise.resolve(list.slice(offset, offset + limit)),
  };
}

/** Keeps only the rows around the screen, and fetches them again when `question` changes. */
export function usePagedRows<Page extends RowPage<unknown>>(
  question: unknown,
  fetchPage: FetchPage<Page>,
): Paged<Page> {
  const [offset, setOffset] = useState(0);
  const answer = useAnswer([question, offset], async () => ({
    ...(await fetchPage(offset, ROWS_AT_HAND)),
    offset,
  }));
  const page = answer.value;
  return {
    answer,
    rows: {
      count: page?.rowCount ?? 0,
      pending: answer.pending,
      at: (index) => page?.rows[index - page.offset],
      fetch: async (from, limit) => (await fetchPage(from, limit)).rows,
      onScroll: (firstIndex) => setOffset(Math.max(0, Math.floor(firstIndex / STEP) - 1) * STEP),
    },
  };
}
