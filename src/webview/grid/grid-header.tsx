import type { VNode } from 'preact';
import { Icon } from '../controls/buttons';
import type { GridColumn, Sort } from './grid-types';

export interface Sorting<By extends string> {
  sort: Sort<By>;
  onSort: (sort: Sort<By>) => void;
}

interface GridHeaderProps<Row, By extends string> {
  columns: GridColumn<Row>[];
  sorting?: Sorting<By>;
}

export function GridHeader<Row, By extends string>(props: GridHeaderProps<Row, By>): VNode {
  const { columns, sorting } = props;
  // Share, time and samples sort alike, and only the first of them carries the arrow.
  const sorted = sorting && columns.find((column) => column.sortBy === sorting.sort.sortBy);
  const ascending = Boolean(sorted?.ascending) !== sorting?.sort.reversed;
  const direction = ascending ? 'ascending' : 'descending';

  const sortBy = ({ sort, onSort }: Sorting<By>, by: By): void =>
    onSort({ sortBy: by, reversed: by === sort.sortBy && !sort.reversed });

  return (
    <div class="row header" role="row" aria-rowindex={1}>
      {columns.map((column, index) => (
        <div
          key={index}
          class={`cell ${column.class}`}
          role="columnheader"
          title={column.fullTitle}
          aria-label={column.fullTitle}
          aria-sort={column === sorted ? direction : undefined}
        >
          {sorting && column.sortBy ? (
            <button
              tabIndex={column.sortBy === columns[index - 1]?.sortBy ? -1 : 0}
              onClick={() => sortBy(sorting, column.sortBy as By)}
            >
              {column.title}
              {column === sorted && <Icon name={ascending ? 'arrow-up' : 'arrow-down'} />}
            </button>
          ) : (
            column.title
          )}
        </div>
      ))}
    </div>
  );
}
