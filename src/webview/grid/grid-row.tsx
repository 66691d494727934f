import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon, IconButton } from '../controls/buttons';
import type { RowAction, RowBehaviour, Tree } from './grid-types';

interface GridRowProps<Row> extends RowBehaviour<Row> {
  id: string;
  row: Row;
  index: number;
  top: number;
  isSelected: boolean;
  isCursor: boolean;
  onSelect: (extend: boolean) => void;
}

export function GridRow<Row>(props: GridRowProps<Row>): VNode {
  const { row, columns, tree, actions = [], onOpen, onSelect } = props;
  const nesting = tree?.nestingOf(row);
  // Buttons for every row would slow each view down, and few are ever seen.
  const [wasPointedAt, setPointedAt] = useState(false);
  const hasActions = wasPointedAt || props.isCursor;
  const onClick = (event: MouseEvent): void => {
    onSelect(event.shiftKey);
    if (!event.shiftKey) {
      onOpen?.(row, event.detail < 2);
    }
  };

  return (
    <div
      id={props.id}
      class={props.isCursor ? 'row cursor' : 'row'}
      role="row"
      aria-rowindex={props.index + 2}
      aria-selected={props.isSelected}
      aria-level={nesting && nesting.depth + 1}
      aria-expanded={nesting?.expanded}
      style={{ top: `${props.top}px`, '--depth': nesting?.depth }}
      onClick={onClick}
      onMouseEnter={() => setPointedAt(true)}
    >
      {columns.map((column, index) => {
        const isMain = column.class === 'main';
        return (
          <div
            key={index}
            class={`cell ${column.class}`}
            role="gridcell"
            title={column.tooltip?.(row)}
          >
            {isMain && tree && <Twistie tree={tree} row={row} onSelect={() => onSelect(false)} />}
            {column.render ? column.render(row) : column.text(row)}
            {isMain && hasActions && <RowActions actions={actions} row={row} />}
          </div>
        );
      })}
    </div>
  );
}

interface TwistieProps<Row> {
  tree: Tree<Row>;
  row: Row;
  onSelect: () => void;
}

function Twistie<Row>({ tree, row, onSelect }: TwistieProps<Row>): VNode {
  const { expanded } = tree.nestingOf(row);
  if (expanded === undefined) {
    return <span class="twistie" />;
  }
  const toggle = (event: MouseEvent): void => {
    event.stopPropagation();
    onSelect();
    tree.toggle(row);
  };
  return (
    <span class="twistie" onClick={toggle}>
      <Icon name={expanded ? 'chevron-down' : 'chevron-right'} />
    </span>
  );
}

interface RowActionsProps<Row> {
  actions: RowAction<Row>[];
  row: Row;
}

export function RowActions<Row>(props: RowActionsProps<Row>): VNode {
  const { actions, row } = props;
  return (
    <span class="row-actions" onMouseDown={(event) => event.preventDefault()}>
      {actions
        .filter((action) => action.appliesTo?.(row) ?? true)
        .map((action) => (
          <IconButton
            key={action.key}
            icon={action.icon}
            label={`${action.label} (${action.key.toUpperCase()})`}
            tabbable={false}
            onClick={() => action.run(row)}
          />
        ))}
    </span>
  );
}
