import type { ComponentChildren, CSSProperties, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { handleKey } from '../controls/keys';
import { Message, Placeholder } from '../controls/notices';
import { useHandedFocus } from '../controls/tabs';
import { GridHeader, type Sorting } from './grid-header';
import { gridKeymap } from './grid-keys';
import { GridRow } from './grid-row';
import type { RowBehaviour, Rows } from './grid-types';
import { useGridPosition, type PositionOptions } from './use-grid-position';
import { ROW_HEIGHT, useVirtualizer } from './use-virtualizer';

interface GridProps<Row, By extends string> extends RowBehaviour<Row>, PositionOptions {
  label: string;
  rows: Rows<Row>;
  sorting?: Sorting<By>;
  /** Says why there are no rows, and what to do about it. */
  empty: ComponentChildren;
  /** A sentence about the current row, shown in full under the grid. */
  explain?: (row: Row) => string | null;
  /** Makes it as high as its rows, up to this many. Otherwise it fills the view. */
  maxRows?: number;
}

/** A table or tree of any length: only the rows on screen are in the page. */
export function Grid<Row, By extends string>(props: GridProps<Row, By>): VNode {
  const { id, label, rows, columns, tree, actions, onOpen, maxRows } = props;
  const behaviour = { columns, tree, actions, onOpen };
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer(scroller, rows.count);
  const position = useGridPosition(props, rows, virtualizer);
  const { anchor, cursor } = position.selection;
  useHandedFocus(scroller);

  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  useLayoutEffect(() => rows.onScroll?.(startIndex), [startIndex]);

  const items = virtualizer.getVirtualItems();
  const visible = (position.isJumping ? [] : items).flatMap(({ index, start }) => {
    const row = rows.at(index);
    return row === undefined ? [] : [{ row, index, top: start }];
  });
  const rowsOnScreen = Math.max(1, endIndex - startIndex - 1);
  const keymap = gridKeymap({ ...behaviour, ...position, rows, rowsOnScreen });
  const current = rows.at(cursor);
  const explanation = current !== undefined && props.explain?.(current);
  const depths = tree ? visible.map(({ row }) => tree.nestingOf(row).depth) : [];

  return (
    <div class={maxRows || rows.count === 0 ? 'grid-frame fitted' : 'grid-frame'}>
      <div
        ref={scroller}
        class="grid"
        role={tree ? 'treegrid' : 'grid'}
        tabIndex={0}
        aria-label={label}
        aria-rowcount={rows.count + 1}
        aria-multiselectable
        aria-activedescendant={
          visible.some(({ index }) => index === cursor) ? `${id}-${cursor}` : undefined
        }
        style={{ maxHeight: maxRows && `${(maxRows + 1) * ROW_HEIGHT}px`, ...indentation(depths) }}
        onKeyDown={(event) => event.target === scroller.current && handleKey(event, keymap)}
      >
        <div class="rows" role="rowgroup" style={{ height: `${(rows.count + 1) * ROW_HEIGHT}px` }}>
          <GridHeader columns={columns} sorting={props.sorting} />
          {visible.map((item) => (
            <GridRow
              key={item.index}
              {...behaviour}
              {...item}
              id={`${id}-${item.index}`}
              isCursor={item.index === cursor}
              isSelected={(item.index - anchor) * (item.index - cursor) <= 0}
              onSelect={(extend) => position.moveTo(item.index, extend)}
            />
          ))}
        </div>
      </div>
      {explanation && (
        <p class="explanation" aria-live="polite">
          <Message>{explanation}</Message>
        </p>
      )}
      {rows.count === 0 && <Placeholder>{props.empty}</Placeholder>}
    </div>
  );
}

/** Indents from the shallowest row on screen, so that a deep tree still has room for its names. */
function indentation(depths: number[]): CSSProperties {
  if (depths.length === 0) {
    return {};
  }
  const shallowest = Math.min(...depths);
  return { '--shallowest': shallowest, '--levels': Math.max(...depths) - shallowest + 1 };
}
