import type { VNode } from 'preact';
import { differenceText, measureText } from '../../protocol/figure-text';
import type {
  ComparedPlace,
  ComparisonRow,
  ComparisonSummary,
  ComparisonTableQuery,
} from '../../protocol/views';
import { Checkbox } from '../controls/fields';
import { Answered } from '../controls/notices';
import { CodeName, codeText, FileName, LineName, lineText } from '../grid/code-cell';
import { Grid } from '../grid/grid';
import type { Column, Sort } from '../grid/grid-types';
import { usePagedRows } from '../grid/rows';
import { askComparison } from '../host/extension';
import { usePreference } from '../host/saved-state';
import { capitalised, shortPlaceText } from '../labels';
import { revealComparedPlace, useComparison } from './comparison-context';
import { noiseText, TENDENCY } from './verdicts';

type Table = ComparisonTableQuery['table'];
type SortBy = NonNullable<ComparisonTableQuery['sortBy']>;

export function ComparisonTable({ table }: { table: Table }): VNode {
  const { comparison, options, revision } = useComparison();
  const [sort, onSort] = usePreference<Sort<SortBy>>('comparison.sort', {
    sortBy: 'difference',
    reversed: false,
  });
  const [changedOnly, setChangedOnly] = usePreference('comparison.changedOnly', false);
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
    <>
      <div class="toolbar">
        <Checkbox label="Only what changed" value={changedOnly} onChange={setChangedOnly} />
      </div>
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
    </>
  );
}

function whyEmpty(filter: string | undefined, changedOnly: boolean): string {
  if (filter) {
    return 'Nothing here matches the filter. Change it or clear it.';
  }
  return changedOnly
    ? 'Nothing changed by more than the threshold and the noise. Longer or repeated runs can show a smaller change.'
    : 'These runs have no samples here. Try another table.';
}

/** Where it is now, unless it is gone. It has no category, whose colours would rival the verdict's. */
function codeOf(
  row: ComparisonRow,
): Pick<ComparisonRow, 'name' | 'text'> & Omit<ComparedPlace, 'script'> {
  const { file = null, line = null, endLine = null } = row.headPlace ?? row.basePlace ?? {};
  return { name: row.name, text: row.text, file, line, endLine };
}

const NAME_CELLS: Record<Table, Pick<Column<ComparisonRow>, 'text' | 'render'>> = {
  functions: {
    text: (row) => codeText(codeOf(row)),
    render: (row) => <CodeName code={codeOf(row)} />,
  },
  lines: {
    text: (row) => lineText(codeOf(row)),
    render: (row) => {
      const code = codeOf(row);
      const blockEnd = (code.endLine ?? 0) > (code.line ?? 0) ? `–${code.endLine}` : '';
      return <LineName code={code} place={shortPlaceText(code) + blockEnd} />;
    },
  },
  files: {
    text: (row) => row.name,
    render: (row) => <FileName file={row.name} />,
  },
};

function nameColumn(table: Table): Column<ComparisonRow> {
  const cells = NAME_CELLS[table];
  const title = capitalised(table.slice(0, -1));
  return { ...cells, title, class: 'main', sortBy: 'name', ascending: true, tooltip: cells.text };
}

function changeColumns(summary: ComparisonSummary): Column<ComparisonRow>[] {
  const noise = (row: ComparisonRow): string => `Noise: ${noiseText(row, summary)}`;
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
      text: (row) => differenceText(row, summary),
      tooltip: noise,
      render: (row) => (
        <span class={`tint ${TENDENCY[row.verdict]}`}>{differenceText(row, summary)}</span>
      ),
    },
    {
      title: 'Ratio',
      class: 'number short',
      sortBy: 'ratio',
      text: ({ ratio }) => (ratio === null ? '' : `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`),
    },
    { title: 'Verdict', class: 'short', text: (row) => row.verdict, tooltip: noise },
  ];
}
