import type { ComponentChildren } from 'preact';

export interface GridColumn<Row> {
  title: string;
  /** For screen readers and copied text, where a title such as `Time` has no neighbours. */
  fullTitle?: string;
  /** The cell's classes. The column with `main` takes the spare width and holds the actions. */
  class: string;
  sortBy?: string;
  /** Whether the column's own order starts at the lowest value, as text does. */
  ascending?: boolean;
  /** What is copied, and what is shown unless there is a `render`. */
  text: (row: Row) => string;
  render?: (row: Row) => ComponentChildren;
  tooltip?: (row: Row) => string;
}

export interface Sort<By extends string = string> {
  sortBy: By;
  reversed: boolean;
}

export interface Rows<Row> {
  count: number;
  /** Whether the rows at hand are about to be replaced. */
  pending: boolean;
  /** `undefined` until the row's page has come. */
  at: (index: number) => Row | undefined;
  fetch: (offset: number, limit: number) => Promise<Row[]>;
  /** Tells which row is at the top of the screen, so that its page can be fetched. */
  onScroll?: (firstIndex: number) => void;
}

export interface RowAction<Row> {
  label: string;
  icon: string;
  /** The letter that runs it on the current row. */
  key: string;
  appliesTo?: (row: Row) => boolean;
  run: (row: Row) => void;
}

export interface Nesting {
  depth: number;
  /** `undefined` for a row without children. */
  expanded: boolean | undefined;
  parentIndex: number | null;
}

export interface Tree<Row> {
  nestingOf: (row: Row) => Nesting;
  toggle: (row: Row) => void;
}

/** What the rows show and do. */
export interface RowBehaviour<Row> {
  columns: GridColumn<Row>[];
  /** A click and Space keep the focus in the report; a double click and Enter do not. */
  onOpen?: (row: Row, preserveFocus: boolean) => void;
  actions?: RowAction<Row>[];
  tree?: Tree<Row>;
}

/** The selected rows run from `anchor` to `cursor`, in either direction. */
export interface RowSelection {
  anchor: number;
  cursor: number;
}
