import type { VNode } from 'preact';
import type { LineRow } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { LineName, codeLineLabel } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { allFigureColumns, inferredNotes, standInNotes } from '../figure-columns';
import { useCodeRows } from '../row-actions';
import { usePagedView, useRun } from '../run-context';
import { GroupableTable, useSorting } from './groupable-table';
import { NoRows } from './no-rows';

export const LINE_COLUMN: GridColumn<LineRow> = {
  title: 'Line',
  class: 'main',
  sortBy: 'file',
  ascending: true,
  text: codeLineLabel,
  tooltip: codeLineLabel,
  render: (row) => <LineName code={row} />,
};

function NoLines(): VNode {
  return (
    <NoRows of="lines">
      No sample in this run has a line. Functions has its figures, and Summary says why.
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
  const { measurement, selection } = useRun();
  const hasTotals = measurement.hasLineTotals;
  const sorting = useSorting('lines', hasTotals);
  const { answer, rows } = usePagedView('lines', sorting.sort);
  const behaviour = useCodeRows();
  return (
    <Answered answer={answer}>
      {({ basis, rows: page }) => (
        <>
          <Grid
            id="lines"
            label="Lines"
            order={[sorting.sort, selection]}
            rows={rows}
            columns={[LINE_COLUMN, ...allFigureColumns(basis, hasTotals)]}
            sorting={sorting}
            {...behaviour}
            empty={<NoLines />}
          />
          <Notes notes={[...basis.notes, ...standInNotes(page), ...inferredNotes(page)]} />
        </>
      )}
    </Answered>
  );
}
