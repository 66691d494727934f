import type { Keymap } from '../controls/keys';
import { send } from '../host/extension';
import type { GridColumn, RowAction, RowBehaviour, Rows, RowSelection } from './grid-types';

interface GridState<Row> extends RowBehaviour<Row> {
  rows: Rows<Row>;
  selection: RowSelection;
  rowsOnScreen: number;
  moveTo: (index: number, extend?: boolean) => void;
  selectAll: () => void;
}

export function gridKeymap<Row>(grid: GridState<Row>): Keymap {
  const row = grid.rows.at(grid.selection.cursor);
  return {
    ...movementKeys(grid),
    ...(row !== undefined && { ...rowKeys(grid, row), ...treeKeys(grid, row) }),
    'Mod+a': grid.selectAll,
    'Mod+c': () => void copyRows(grid),
  };
}

function movementKeys<Row>({ rows, selection, rowsOnScreen, moveTo }: GridState<Row>): Keymap {
  const targets = {
    ArrowUp: selection.cursor - 1,
    ArrowDown: selection.cursor + 1,
    PageUp: selection.cursor - rowsOnScreen,
    PageDown: selection.cursor + rowsOnScreen,
    Home: 0,
    End: rows.count - 1,
  };
  const keymap: Keymap = {};
  for (const [key, index] of Object.entries(targets)) {
    keymap[key] = () => moveTo(index);
    keymap[`Shift+${key}`] = () => moveTo(index, true);
  }
  return keymap;
}

function rowKeys<Row>({ onOpen, actions = [] }: GridState<Row>, row: Row): Keymap {
  return {
    Enter: () => onOpen?.(row, false),
    ' ': () => onOpen?.(row, true),
    ...actionKeys(actions, row),
  };
}

export function actionKeys<Row>(actions: RowAction<Row>[], row: Row): Keymap {
  const applicable = actions.filter((action) => action.appliesTo?.(row) ?? true);
  return Object.fromEntries(applicable.map((action) => [action.key, () => action.run(row)]));
}

function treeKeys<Row>({ tree, selection, moveTo }: GridState<Row>, row: Row): Keymap {
  if (!tree) {
    return {};
  }
  const { expanded, parentIndex } = tree.nestingOf(row);
  const toggle = (): void => tree.toggle(row);
  return {
    ArrowLeft: expanded ? toggle : () => moveTo(parentIndex ?? selection.cursor),
    ArrowRight: expanded === false ? toggle : () => moveTo(selection.cursor + (expanded ? 1 : 0)),
  };
}

/** A name from a profile must not become another cell, another row or a formula. */
function cellText<Row>(column: GridColumn<Row>, row: Row): string {
  const text = column.text(row).replace(/\s/g, ' ');
  return column.class === 'main' && /^[=+\-@"]/.test(text) ? `'${text}` : text;
}

/** Copies tab-separated text under the column titles, which pastes into a spreadsheet. */
async function copyRows<Row>({ columns, tree, rows, selection }: GridState<Row>): Promise<void> {
  const { anchor, cursor } = selection;
  const copied = await rows.fetch(Math.min(anchor, cursor), Math.abs(cursor - anchor) + 1);
  const lines = copied.map((row) => {
    const indent = '  '.repeat(tree?.nestingOf(row).depth ?? 0);
    return indent + columns.map((column) => cellText(column, row)).join('\t');
  });
  const titles = columns.map((column) => column.fullTitle ?? column.title).join('\t');
  send({ type: 'copy', text: [titles, ...lines].join('\n') });
}
