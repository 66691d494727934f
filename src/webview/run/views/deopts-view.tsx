import type { VNode } from 'preact';
import { countText } from '../../../presentation/figure-text';
import type { DeoptRow } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { CodeName, nameColumn } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { capitalised } from '../../labels';
import { useCodeRows } from '../row-actions';
import { usePagedView, useRun } from '../run-context';
import { NoRows } from './no-rows';

const reasonText = (row: DeoptRow): string => `${capitalised(row.reason)}: ${row.explanation}.`;

const COLUMNS: GridColumn<DeoptRow>[] = [
  {
    ...nameColumn('Where optimised code gave up'),
    render: (row) => (
      <CodeName code={row}>
        {row.hot && (
          <span class="badge" title="This function takes enough of the run to matter">
            hot
          </span>
        )}
      </CodeName>
    ),
  },
  { title: 'Reason', class: 'wide', text: (row) => row.reason, tooltip: reasonText },
  { title: 'Count', class: 'number', text: (row) => countText(row.count) },
];

export function DeoptsView(): VNode {
  const { selection } = useRun();
  const { answer, rows } = usePagedView('deopts', {});
  const behaviour = useCodeRows();
  return (
    <Answered answer={answer}>
      {({ basis }) => (
        <>
          <Grid
            id="deopts"
            label="Deoptimisations"
            order={selection}
            rows={rows}
            columns={COLUMNS}
            {...behaviour}
            explain={reasonText}
            empty={
              <NoRows of="deopts">
                V8 deoptimised nothing in this run, so there is nothing to fix.
              </NoRows>
            }
          />
          <Notes notes={basis.notes} />
        </>
      )}
    </Answered>
  );
}
