import type { VNode } from 'preact';
import { baseName, countText, timeText } from '../../../../presentation/figure-text';
import { blockLengthText, NO_BLOCKS } from '../../../../presentation/wait-text';
import type { BlockPart, BlockRow } from '../../../../protocol/views';
import { Grid } from '../../../grid/grid';
import type { GridColumn, RowAction } from '../../../grid/grid-types';
import { listedRows } from '../../../grid/rows';
import { useCodeActions } from '../../row-actions';
import { useRun, useView } from '../../run-context';
import { Section, TOP_ROWS } from '../summary-section';

function partName({ name, file, line }: BlockPart): string {
  return file === null || line === null ? name : `${baseName(file)}:${line}`;
}

function partsText({ heldBy }: BlockRow): string {
  return heldBy.map((part) => `${partName(part)} ${timeText(part.ms)}`).join(', ');
}

const HOLDER_COLUMN: GridColumn<BlockRow> = {
  title: 'Held by',
  class: 'main',
  text: partsText,
  tooltip: (row) => `${partsText(row)}\nIn ${row.threadName}. Click to select this stretch.`,
  render: ({ heldBy }) => (
    <>
      <span class="name">{heldBy.map(partName).join(', ')}</span>
      <span class="place code">{heldBy.length === 1 && heldBy[0].text}</span>
    </>
  ),
};
const THREAD_COLUMN: GridColumn<BlockRow> = {
  title: 'Thread',
  class: 'thread',
  text: (row) => row.threadName,
  tooltip: (row) => row.threadName,
  render: (row) => <span class="place">{row.threadName}</span>,
};
const TIME_COLUMNS: GridColumn<BlockRow>[] = [
  { title: 'At', class: 'number wait', text: (row) => timeText(row.fromMs) },
  { title: 'Blocked', class: 'number wait', text: blockLengthText },
];

/** It lists the whole run's stretches, so that selecting one does not hide the others. */
export function BlockedLoop(): VNode | null {
  const { overview, select } = useRun();
  const { open, source } = useCodeActions();
  const page = useView('blocks', { limit: TOP_ROWS }, {}).value;
  if (!page) {
    return null;
  }
  const hasThreads = overview.threads.length > 1;
  const lineOf = (row: BlockRow): BlockPart | undefined =>
    row.heldBy.find(({ script }) => script !== null);
  const openLine: RowAction<BlockRow> = {
    ...source,
    appliesTo: (row) => lineOf(row) !== undefined,
    run: (row) => open(lineOf(row) ?? row.heldBy[0], true),
  };
  const selectStretch = ({ fromMs, toMs, thread }: BlockRow): void =>
    select({
      fromMs,
      toMs,
      threads: hasThreads ? [thread] : undefined,
      region: undefined,
      metric: page.basis.metric.name,
    });
  const more = page.rowCount > page.rows.length;
  return (
    <Section
      title="Blocked event loop"
      sum={more ? `the longest of ${countText(page.rowCount)} stretches` : undefined}
    >
      {page.rows.length === 0 ? (
        <p class="muted">{NO_BLOCKS}</p>
      ) : (
        <Grid
          id="blocks"
          label="Blocked event loop"
          order="longest first"
          maxRows={TOP_ROWS}
          rows={listedRows(page.rows)}
          columns={[HOLDER_COLUMN, ...(hasThreads ? [THREAD_COLUMN] : []), ...TIME_COLUMNS]}
          onOpen={selectStretch}
          actions={[openLine]}
          empty={NO_BLOCKS}
        />
      )}
      {page.basis.notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
    </Section>
  );
}
