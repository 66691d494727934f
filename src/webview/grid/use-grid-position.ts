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
  useLayoutEffect(() => {
    if (jump && jump !== lastJump.current && !rows.pending) {
      lastJump.current = jump;
      save({ ...position, anchor: jump.index, cursor: jump.index });
      virtualizer.scrollToIndex(jump.index, { align: 'center' });
    }
  }, [jump, rows.pending]);

  return {
    selection: { anchor: clamp(position.anchor), cursor: clamp(position.cursor) },
    moveTo: (index, extend) => {
      const cursor = clamp(index);
      save({ ...position, cursor, anchor: extend ? position.anchor : cursor });
      virtualizer.scrollToIndex(cursor);
    },
    selectAll: () => save({ ...position, anchor: rows.count - 1, cursor: 0 }),
  };
}
