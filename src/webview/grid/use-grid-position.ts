import type { Virtualizer } from '@tanstack/virtual-core';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { usePlace } from '../host/saved-state';
import type { Rows, RowSelection } from './grid-types';

/** A request to move to a row. Each new object is one request. */
export interface Jump {
  index: number;
}

export interface PositionOptions {
  /** Names the grid's saved position. */
  id: string;
  /** When this changes the rows are others, and the grid starts again at the top. */
  order?: unknown;
  jump?: Jump;
}

interface GridPosition {
  /** The rows in view are about to be others, and are not worth drawing. */
  isJumping: boolean;
  selection: RowSelection;
  moveTo: (index: number, extend?: boolean) => void;
  selectAll: () => void;
}

/** The selected rows and the scroll offset, which are found again when the view comes back. */
export function useGridPosition<Row>(
  { id, order, jump }: PositionOptions,
  rows: Rows<Row>,
  virtualizer: Virtualizer<HTMLElement, Element>,
): GridPosition {
  const start = { order: JSON.stringify(order ?? null), anchor: 0, cursor: 0, offset: 0 };
  const [saved, save] = usePlace(`${id}.position`, start);
  const position = saved.order === start.order ? saved : start;
  const clamp = (index: number): number => Math.max(0, Math.min(index, rows.count - 1));

  useLayoutEffect(() => virtualizer.scrollToOffset(position.offset), [id, position.order]);

  const { isScrolling, scrollOffset } = virtualizer;
  const wasScrolling = useRef(false);
  useLayoutEffect(() => {
    if (wasScrolling.current && !isScrolling) {
      save({ ...position, offset: scrollOffset ?? 0 });
    }
    wasScrolling.current = isScrolling;
  }, [isScrolling]);

  const lastJump = useRef<Jump | undefined>(undefined);
  const isJumping = jump !== undefined && jump !== lastJump.current && !rows.pending;
  useLayoutEffect(() => {
    if (isJumping) {
      lastJump.current = jump;
      save({ ...position, anchor: jump.index, cursor: jump.index });
      virtualizer.scrollToIndex(jump.index, { align: 'center' });
      // The browser would tell of the scroll only after it has painted a frame without the rows.
      virtualizer.scrollElement?.dispatchEvent(new Event('scroll'));
    }
  }, [jump, rows.pending]);

  return {
    isJumping,
    selection: { anchor: clamp(position.anchor), cursor: clamp(position.cursor) },
    moveTo: (index, extend) => {
      const cursor = clamp(index);
      save({ ...position, cursor, anchor: extend ? position.anchor : cursor });
      virtualizer.scrollToIndex(cursor);
    },
    selectAll: () => save({ ...position, anchor: rows.count - 1, cursor: 0 }),
  };
}
