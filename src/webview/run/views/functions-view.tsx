import type { VNode } from 'preact';
import type { FunctionRow, NamedFigure } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { CodeName, codeText } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { Column } from '../../grid/grid-types';
import { withChildren, type NestedRow } from '../../grid/nested-rows';
import { usePagedRows } from '../../grid/rows';
import { useOpenParents } from '../../grid/use-open-parents';
import { askRun } from '../../host/extension';
import { figureColumns } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun } from '../run-context';
import { GroupableTable, useSorting } from './groupable-table';
import { NoRows } from './view-parts';

type Row = NestedRow<FunctionRow, NamedFigure>;

/** The parts of a function's self figure that are worth a row of their own. */
export function partsOf({ tiers, unplaced }: FunctionRow): NamedFigure[] {
  return [...tiers, ...unplaced.map((part) => ({ ...part, name: `of which ${part.name}` }))];
}

export function FunctionName({ row }: { row: FunctionRow }): VNode {
  return (
    <CodeName code={row}>
      {row.tiers.length > 0 && (
        <span class="badge" title="Compiled more than once">
          recompiled
        </span>
      )}
    </CodeName>
  );
}

const NAME_COLUMN: Column<Row> = {
  title: 'Function',
  class: 'main',
  sortBy: 'name',
  ascending: true,
  text: ({ parent, child }) => child?.name ?? codeText(parent),
  tooltip: ({ parent, child }) => child?.name ?? codeText(parent),
  render: ({ parent, child }) =>
    child ? <span class="name part">{child.name}</span> : <FunctionName row={parent} />,
};

export function FunctionsView(): VNode {
  return (
    <GroupableTable id="functions" rowTitle="function">
      <FunctionsTable />
    </GroupableTable>
  );
}

function FunctionsTable(): VNode {
  const { overview, selection, revision } = useRun();
  const hasTotals = overview.knows.stacks;
  const sorting = useSorting('functions', hasTotals);
  const { open, calls, details } = useCodeActions();

  const order = [sorting.sort, selection];
  const { openParents, toggle } = useOpenParents('functions', order);
  const { answer, rows } = usePagedRows(
    [order, openParents, revision],
    withChildren(
      (offset: number, limit: number) =>
        askRun('functions', selection, { ...sorting.sort, offset, limit }),
      openParents,
      partsOf,
    ),
  );

  return (
    <Answered answer={answer}>
      {({ basis }) => (
        <>
          <Grid
            id="functions"
            label="Functions"
            order={order}
            rows={rows}
            columns={[
              NAME_COLUMN,
              ...figureColumns<Row>('self', basis, ({ parent, child }) => child ?? parent.self),
              ...(hasTotals
                ? figureColumns<Row>('total', basis, (row) => (row.child ? null : row.parent.total))
                : []),
            ]}
            sorting={sorting}
            tree={{
              nestingOf: (row) => row.nesting,
              toggle: (row) => toggle(row.ordinal, partsOf(row.parent).length),
            }}
            onOpen={(row, preserveFocus) => open(row.parent, preserveFocus)}
            actions={[calls, details].map(({ label, icon, key, run }) => ({
              label,
              icon,
              key,
              run: (row: Row) => run(row.parent),
            }))}
            empty={<NoRows />}
          />
          <Notes notes={basis.notes} />
        </>
      )}
    </Answered>
  );
}
