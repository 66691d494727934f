import type { VNode } from 'preact';
import type { LineRow } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { LineName, lineText } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { Column } from '../../grid/grid-types';
import { selfAndTotalColumns } from '../figure-columns';
import { useCodeRows } from '../row-actions';
import { usePagedView, useRun } from '../run-context';
import { GroupableTable, useSorting } from './groupable-table';
import { NoRows } from './view-parts';

export const LINE_COLUMN: Column<LineRow> = {
  title: 'Line',
  class: 'main',
  sortBy: 'file',
  ascending: true,
  text: lineText,
  tooltip: lineText,
  render: (row) => <LineName code={row} />,
};

export function NoLines(): VNode {
  return (
    <NoRows>
      No sample in this run has a line. See Functions, or record the program with Heatline's precise
      collector.
    </NoRows>
  );
}

export function LinesView(): VNode {
  return (
    <GroupableTable id="lines" rowTitle="line">
      <LinesTable />
    </GroupableTable>
  );
}

function LinesTable(): VNode {
  const { overview, selection } = useRun();
  const hasTotals = overview.knows.positions === 'every-frame';
  const sorting = useSorting('lines', hasTotals);
  const { answer, rows } = usePagedView('lines', sorting.sort);
  const behaviour = useCodeRows();
  return (
    <Answered answer={answer}>
      {({ basis }) => (
        <>
          <Grid
            id="lines"
            label="Lines"
            order={[sorting.sort, selection]}
            rows={rows}
            columns={[LINE_COLUMN, ...selfAndTotalColumns(basis, hasTotals)]}
            sorting={sorting}
            {...behaviour}
            empty={<NoLines />}
          />
          <Notes notes={basis.notes} />
        </>
      )}
    </Answered>
  );
}
