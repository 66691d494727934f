import type { VNode } from 'preact';
import type { Figure, FunctionRow } from '../../../protocol/views';
import { Answered, Notes } from '../../controls/notices';
import { CodeName, codeText } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { withChildren, type NestedRow } from '../../grid/nested-rows';
import { usePagedRows } from '../../grid/rows';
import { useOpenParents } from '../../grid/use-open-parents';
import { askRun } from '../../host/extension';
import { costFigure, figureColumns, standInNotes } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun } from '../run-context';
import { GroupableTable, useSorting } from './groupable-table';
import { NoRows } from './no-rows';

/** A part of a function that is worth a row of its own: a compiler tier, or what has no line. */
interface Part {
  name: string;
  cost?: Figure;
  self?: Figure;
  advice?: string;
}

type Row = NestedRow<FunctionRow, Part>;

function partsOf({ tiers, unplaced, unplacedCost }: FunctionRow): Part[] {
  const reasons = new Map([...unplacedCost, ...unplaced].map((gap) => [gap.name, gap.advice]));
  const gaps = [...reasons].map(([reason, advice]) => ({
    name: `of which ${reason}`,
    cost: unplacedCost.find(({ name }) => name === reason),
    self: unplaced.find(({ name }) => name === reason),
    advice,
  }));
  return [...tiers.map((tier) => ({ name: tier.name, self: tier })), ...gaps];
}

function FunctionName({ row }: { row: FunctionRow }): VNode {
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

const NAME_COLUMN: GridColumn<Row> = {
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
  const { measurement, selection, revision } = useRun();
  const hasTotals = measurement.knows.stacks;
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
      {({ basis, rows: page }) => (
        <>
          <Grid
            id="functions"
            label="Functions"
            order={order}
            rows={rows}
            columns={[
              NAME_COLUMN,
              ...figureColumns<Row>('cost', basis, ({ parent, child }) =>
                child ? child.cost : costFigure(parent),
              ),
              ...figureColumns<Row>('self', basis, ({ parent, child }) => (child ?? parent).self),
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
            explain={({ child }) => child?.advice ?? null}
            empty={<NoRows />}
          />
          <Notes notes={[...basis.notes, ...standInNotes(page.map(({ parent }) => parent))]} />
        </>
      )}
    </Answered>
  );
}
