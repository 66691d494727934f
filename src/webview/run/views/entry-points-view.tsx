import type { VNode } from 'preact';
import type { EntryPointRow } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { CodeName, codeText } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { withChildren, type NestedRow } from '../../grid/nested-rows';
import { usePagedRows } from '../../grid/rows';
import { useOpenParents } from '../../grid/use-open-parents';
import { askRun } from '../../host/extension';
import { figureColumns } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun } from '../run-context';
import { NoRows } from './no-rows';

type Row = NestedRow<EntryPointRow, EntryPointRow['callers'][number]>;

const NAME_COLUMN: GridColumn<Row> = {
  title: 'C++ function, and the lines that called it',
  class: 'main',
  text: ({ parent, child }) => (child ? codeText(child) : parent.name),
  tooltip: ({ parent, child }) =>
    child ? codeText(child) : [parent.name, parent.explanation].filter(Boolean).join('\n'),
  render: ({ parent, child }) =>
    child ? (
      <CodeName code={child} />
    ) : (
      <>
        <span class="name">{parent.name}</span>
        <span class="place">{parent.explanation}</span>
      </>
    ),
};

export function EntryPointsView(): VNode {
  const { selection, revision } = useRun();
  const { open } = useCodeActions();
  const { openParents, toggle } = useOpenParents('entry-points', selection);
  const { answer, rows } = usePagedRows(
    [selection, openParents, revision],
    withChildren(
      (offset, limit) => askRun('entryPoints', selection, { offset, limit }),
      openParents,
      (parent) => parent.callers,
    ),
  );
  const toggleRow = (row: Row): void => toggle(row.ordinal, row.parent.callers.length);

  return (
    <Answered answer={answer}>
      {({ basis }) => (
        <>
          <Grid
            id="entry-points"
            label="C++ entry points"
            order={selection}
            rows={rows}
            columns={[
              NAME_COLUMN,
              ...figureColumns<Row>('total', basis, ({ parent, child }) => child ?? parent),
            ]}
            tree={{ nestingOf: (row) => row.nesting, toggle: toggleRow }}
            onOpen={(row, preserveFocus) =>
              row.child ? open(row.child, preserveFocus) : toggleRow(row)
            }
            explain={({ parent }) => parent.explanation && `${parent.name}: ${parent.explanation}`}
            empty={
              <NoRows of="entryPoints">No sample was inside C++. The time is in Functions.</NoRows>
            }
          />
          <Notes notes={basis.notes} />
        </>
      )}
    </Answered>
  );
}
