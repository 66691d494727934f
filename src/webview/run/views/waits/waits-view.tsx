import type { VNode } from 'preact';
import {
  idleAndHeldText,
  NO_WAITS,
  STANDING_NOTE,
  WAIT_FIGURES,
} from '../../../../presentation/wait-text';
import { waitFigureText, waitRemarks, waitsText } from '../../../../presentation/wait-text';
import type { WaitFigure, WaitRow } from '../../../../protocol/views';
import { Answered, Notes } from '../../../controls/notices';
import { Grid } from '../../../grid/grid';
import type { Sort } from '../../../grid/grid-types';
import { usePreference } from '../../../host/saved-state';
import { useCodeActions } from '../../row-actions';
import { usePagedView, useRun, useView } from '../../run-context';
import { WAIT_LINE_COLUMN, waitColumn } from './wait-columns';

const BY_COST: Sort<WaitFigure | 'file'> = { sortBy: 'costMs', reversed: false };

export function WaitsView(): VNode {
  const { selection } = useRun();
  const [sort, onSort] = usePreference('waits.sort', BY_COST);
  const { answer, rows } = usePagedView('waits', sort);
  const { open } = useCodeActions();
  return (
    <Answered answer={answer}>
      {({ basis, largestCostMs }) => (
        <>
          <Grid
            id="waits"
            label="Waits"
            order={[sort, selection]}
            rows={rows}
            columns={[
              WAIT_LINE_COLUMN,
              ...WAIT_FIGURES.map((figure) => waitColumn(figure, largestCostMs)),
            ]}
            sorting={{ sort, onSort }}
            onOpen={open}
            explain={explainWait}
            empty={<NoWaits />}
          />
          <Notes notes={basis.notes} />
        </>
      )}
    </Answered>
  );
}

/** Blames the selection only if the whole run has waits. */
export function NoWaits(): VNode {
  const { value } = useView('waits', { limit: 0 }, {});
  const narrowed = 'No wait is in the selected threads and time and matches the filter.';
  return <span>{value && (value.rowCount > 0 ? narrowed : NO_WAITS)}</span>;
}

/** It has every figure, since a narrow report has no room for all the columns. */
function explainWait(row: WaitRow): string {
  const remarks = row.isStanding ? [] : waitRemarks(row);
  return [
    `${[waitsText(row), ...remarks].join('; ')}.`,
    `At least one wait was open for ${waitFigureText(row, 'openMs')}.`,
    idleAndHeldText(row),
    ...(row.isStanding ? [STANDING_NOTE] : []),
  ].join(' ');
}
