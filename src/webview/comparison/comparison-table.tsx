import type { VNode } from 'preact';
import { differenceText, INFERRED_NOTE, measureText } from '../../presentation/figure-text';
import { markIfInferred } from '../../presentation/shown-figure';
import { evidenceText, tendencyOf, verdictWord } from '../../presentation/verdict-text';
import type {
  ComparedPlace,
  ComparisonRow,
  ComparisonSummary,
  ComparisonTableQuery,
} from '../../protocol/views';
import { Answered } from '../controls/notices';
import { CodeName, codeText, FileName, LineName, codeLineLabel } from '../grid/code-cell';
import { Grid } from '../grid/grid';
import type { GridColumn, Sort } from '../grid/grid-types';
import { usePagedRows } from '../grid/rows';
import { askComparison } from '../host/extension';
import { usePreference } from '../host/saved-state';
import { capitalised } from '../labels';
import { revealComparedPlace, useComparison } from './comparison-context';

type Table = ComparisonTableQuery['table'];
type SortBy = NonNullable<ComparisonTableQuery['sortBy']>;

export function ComparisonTable({
  table,
  changedOnly,
}: {
  table: Table;
  changedOnly: boolean;
}): VNode {
  const { comparison, options, revision } = useComparison();
  const [sort, onSort] = usePreference<Sort<SortBy>>('comparison.sort', {
    sortBy: 'difference',
    reversed: false,
  });
  const query = { table, changedOnly, ...sort };
  const { answer, rows } = usePagedRows([query, options, revision], (offset, limit) =>
    askComparison('table', options, { ...query, offset, limit }),
  );
  const open = (row: ComparisonRow, preserveFocus: boolean): void =>
    revealComparedPlace(
      comparison,
      row.headPlace ? 'head' : 'base',
      row.headPlace ?? row.basePlace,
      preserveFocus,
    );

  return (
    <Answered answer={answer}>
      {({ summary }) => (
        <Grid
          id={`compared-${table}`}
          label={`Compared ${table}`}
          order={[query, options]}
          rows={rows}
          columns={[nameColumn(table), ...changeColumns(summary)]}
          sorting={{ sort, onSort }}
          onOpen={open}
          empty={whyEmpty(options.filter, changedOnly)}
        />
      )}
    </Answered>
  );
}

function whyEmpty(filter: string | undefined, changedOnly: boolean): string {
  if (filter) {
    return 'Nothing here matches the filter. Change it or clear it.';
  }
  return changedOnly
    ? 'No row was shown to have changed. More runs can show a smaller change.'
    : 'These runs have no samples here. Try another table.';
}

/** Where it is now, unless it is gone. It has no category, whose colours would rival the verdict's. */
function codeOf(
  row: ComparisonRow,
): Pick<ComparisonRow, 'name' | 'text'> & Omit<ComparedPlace, 'script'> {
  const { file = null, line = null, endLine = null } = row.headPlace ?? row.basePlace ?? {};
  return { name: row.name, text: row.text, file, line, endLine };
}

const NAME_CELLS: Record<Table, Pick<GridColumn<ComparisonRow>, 'text' | 'render'>> = {
  functions: {
    text: (row) => codeText(codeOf(row)),
    render: (row) => <CodeName code={codeOf(row)} />,
  },
  lines: {
    text: (row) => codeLineLabel(codeOf(row)),
    render: (row) => <LineName code={codeOf(row)} />,
  },
  files: {
    text: (row) => row.name,
    render: (row) => <FileName file={row.name} />,
  },
};

function nameColumn(table: Table): GridColumn<ComparisonRow> {
  const cells = NAME_CELLS[table];
  const title = capitalised(table.slice(0, -1));
  return { ...cells, title, class: 'main', sortBy: 'name', ascending: true, tooltip: cells.text };
}

function changeColumns(summary: ComparisonSummary): GridColumn<ComparisonRow>[] {
  const evidence = (row: ComparisonRow): string => evidenceText(row, summary);
  const verdict = (row: ComparisonRow): string => verdictWord(row, summary);
  const mark = (row: ComparisonRow): string => markIfInferred(row, summary.column);
  const difference = (row: ComparisonRow): string => mark(row) + differenceText(row, summary);
  return [
    {
      title: 'Baseline',
      class: 'number',
      sortBy: 'base',
      text: (row) => measureText(row.base, summary),
    },
    {
      title: 'Current',
      class: 'number',
      sortBy: 'head',
      text: (row) => measureText(row.head, summary),
    },
    {
      title: 'Difference',
      class: 'number difference',
      sortBy: 'difference',
      text: difference,
      tooltip: (row) => (mark(row) ? `${evidence(row)}\n${INFERRED_NOTE}` : evidence(row)),
      render: (row) => <span class={`tint ${tendencyOf(row)}`}>{difference(row)}</span>,
    },
    {
      title: 'Ratio',
      class: 'number short ratio',
      sortBy: 'ratio',
      text: ({ ratio }) => (ratio === null ? '' : `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`),
    },
    {
      title: 'Verdict',
      class: 'row-verdict',
      text: verdict,
      tooltip: evidence,
      render: (row) => <span class={row.verdict === 'same' ? 'muted' : ''}>{verdict(row)}</span>,
    },
  ];
}
