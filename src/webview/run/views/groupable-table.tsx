import type { VNode } from 'preact';
import type { GroupRow, TableQuery } from '../../../protocol/views';
import { Segments } from '../../controls/fields';
import { Answered, Notes } from '../../controls/notices';
import { CodeName, FileName } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { Sorting } from '../../grid/grid-header';
import type { GridColumn, RowAction, Sort } from '../../grid/grid-types';
import { usePreference } from '../../host/saved-state';
import { allFigureColumns, standInNotes } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { usePagedView, useRun } from '../run-context';
import { NoRows } from './no-rows';
import { TableToolbar } from './view-parts';

type SortBy = NonNullable<TableQuery['sortBy']>;
type GroupBy = 'file' | 'package';

/** `hasTotals` keeps an order that was chosen for an earlier run from asking the impossible. */
export function useSorting(id: string, hasTotals: boolean): Sorting<SortBy> {
  const hottestFirst: Sort<SortBy> = { sortBy: 'cost', reversed: false };
  const [sort, onSort] = usePreference(`${id}.sort`, hottestFirst);
  return { sort: sort.sortBy === 'total' && !hasTotals ? hottestFirst : sort, onSort };
}

interface GroupableTableProps {
  id: string;
  /** What a row of the ungrouped table is. */
  rowTitle: string;
  /** The ungrouped table. */
  children: VNode;
}

export function GroupableTable({ id, rowTitle, children }: GroupableTableProps): VNode {
  const [grouping, setGrouping] = usePreference<GroupBy | 'none'>(`${id}.grouping`, 'none');
  return (
    <>
      <TableToolbar>
        <Segments
          label="Group by"
          value={grouping}
          options={[
            ['none', `By ${rowTitle}`],
            ['file', 'By file'],
            ['package', 'By package'],
          ]}
          onChange={setGrouping}
        />
      </TableToolbar>
      {grouping === 'none' ? (
        children
      ) : (
        <GroupsTable key={grouping} by={grouping} onUngroup={() => setGrouping('none')} />
      )}
    </>
  );
}

function GroupsTable({ by, onUngroup }: { by: GroupBy; onUngroup: () => void }): VNode {
  const { measurement, selection, select } = useRun();
  const sorting = useSorting('groups', measurement.knows.stacks);
  const { answer, rows } = usePagedView('groups', { ...sorting.sort, by });
  const { open } = useCodeActions();
  const showContents: RowAction<GroupRow> = {
    label: 'Filter to Its Contents',
    icon: 'filter',
    key: 'f',
    appliesTo: (row) => (by === 'file' ? row.script !== null : row.category === 'dependency'),
    run: (row) => {
      select({ filter: `${by} = "${row.name.replaceAll('"', '\\"')}"` });
      onUngroup();
    },
  };

  return (
    <Answered answer={answer}>
      {({ basis, rows: page }) => (
        <>
          <Grid
            id={`${by}s`}
            label={by === 'file' ? 'Files' : 'Packages'}
            order={[sorting.sort, selection]}
            rows={rows}
            columns={[groupColumn(by), ...allFigureColumns(basis, measurement.knows.stacks)]}
            sorting={sorting}
            onOpen={({ script, name }, preserveFocus) =>
              open({ script, file: name, line: null }, preserveFocus)
            }
            actions={[showContents]}
            empty={<NoRows />}
          />
          <Notes notes={[...basis.notes, ...standInNotes(page)]} />
        </>
      )}
    </Answered>
  );
}

function groupColumn(by: GroupBy): GridColumn<GroupRow> {
  return {
    title: by === 'file' ? 'File' : 'Package',
    class: 'main',
    sortBy: 'name',
    ascending: true,
    text: (row) => row.name,
    tooltip: (row) => row.name,
    render: ({ name, category }) =>
      by === 'file' ? (
        <FileName file={name} category={category} />
      ) : (
        <CodeName code={{ name, category, file: null, line: null }} />
      ),
  };
}
