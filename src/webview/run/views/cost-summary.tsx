/** Summary's first block: the user's lines by cost and all the rest, which add up to the run. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { costPartsText, counted, countText } from '../../../presentation/figure-text';
import { plainMessage } from '../../../presentation/message-text';
import { withVersion } from '../../../protocol/report';
import { balanceText, remainder, shownFigure, sumOf } from '../../../presentation/shown-figure';
import type { Basis, Category, ElsewhereRow, Figure } from '../../../protocol/views';
import type { OwnLineRow, OwnLines } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { Swatch } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { listedRows } from '../../grid/rows';
import { categoryLegend } from '../../labels';
import { costColumns, figureColumns, inferredNotes } from '../figure-columns';
import { useCodeActions, useCodeRows } from '../row-actions';
import { useRun } from '../run-context';
import { LINE_COLUMN } from './lines-view';
import { Section, TOP_ROWS } from './summary-section';
import { NoRows } from './no-rows';

const TOP_PARTS = 4;
const ALL_PARTS_ROWS = 12;

const CATEGORY_OF_KIND: Record<ElsewhereRow['kind'], Category> = {
  function: 'own',
  version: 'own',
  package: 'dependency',
  loading: 'node',
  node: 'node',
  gc: 'gc',
  other: 'other',
};

const OWN_LINE_COLUMN: GridColumn<OwnLineRow> = {
  ...LINE_COLUMN,
  tooltip: (row) => [LINE_COLUMN.text(row), costPartsText(row.costParts)].join('\n').trim(),
};

const PART_COLUMN: GridColumn<ElsewhereRow> = {
  title: 'Package or kind',
  class: 'main',
  text: ({ name }) => name,
  tooltip: ({ name, note }) => (note ? `${name}\n${plainMessage(note)}` : name),
  render: ({ kind, name, note }) => (
    <>
      <Swatch entry={categoryLegend(CATEGORY_OF_KIND[kind])} />
      <span class="name">{name}</span>
      <span class="place">{note && plainMessage(note)}</span>
    </>
  ),
};

const ofTheRun = (figure: Figure): string => `${balanceText(figure)} of the run`;

export function CostSummary({ ownLines }: { ownLines: OwnLines }): VNode {
  return (
    <>
      <OwnLinesSection ownLines={ownLines} />
      {ownLines.elsewhere.length > 0 && <ElsewhereSection ownLines={ownLines} />}
    </>
  );
}

function OwnLinesSection({ ownLines }: { ownLines: OwnLines }): VNode {
  const { navigation, selection } = useRun();
  const { basis, onLines, rowCount } = ownLines;
  const rows = ownLines.rows.slice(0, TOP_ROWS);
  const costs = rows.map((row) => shownFigure(row, 'cost'));
  const rest = remainder(onLines, costs);
  const restName = selection.filter
    ? 'Your other lines'
    : counted(rowCount - rows.length, 'more line');
  return (
    <Section
      title="Your lines"
      sum={ofTheRun(onLines)}
      link={['All lines', () => navigation.goTo('lines')]}
    >
      <Grid
        {...useCodeRows()}
        id="own-lines"
        label="Your lines"
        order={selection}
        maxRows={TOP_ROWS}
        rows={listedRows(rows)}
        columns={[OWN_LINE_COLUMN, ...costColumns<OwnLineRow>(basis)]}
        empty={<NoRows of="ownLines">No sample is on a line of your own code.</NoRows>}
      />
      {rest && (
        <RestRow figure={rest} basis={basis}>
          <span>{restName}</span>
        </RestRow>
      )}
      {inferredNotes(rows).map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
    </Section>
  );
}

function ElsewhereSection({ ownLines: { basis, elsewhere } }: { ownLines: OwnLines }): VNode {
  const { overview, selection, select } = useRun();
  const { open } = useCodeActions();
  const [showsAll, setShowsAll] = useState(false);
  // A last row takes no more room than the words "1 more".
  const rows =
    showsAll || elsewhere.length <= TOP_PARTS + 1 ? elsewhere : elsewhere.slice(0, TOP_PARTS);
  const hidden = elsewhere.slice(rows.length);

  const onOpen = ({ kind, place }: ElsewhereRow, preserveFocus: boolean): void => {
    const script = overview.scripts.find((candidate) => candidate.script === place?.script);
    if (kind === 'version' && script?.version) {
      select(withVersion(selection, script.file, script.version));
    } else if (place) {
      open(place, preserveFocus);
    }
  };
  return (
    <Section title="Under none of your lines" sum={ofTheRun(sumOf(elsewhere))}>
      <Grid
        id="elsewhere"
        label="Under none of your lines"
        order={selection}
        maxRows={ALL_PARTS_ROWS}
        rows={listedRows(rows)}
        columns={[PART_COLUMN, ...figureColumns<ElsewhereRow>('part', basis, (row) => row)]}
        onOpen={onOpen}
        explain={(row) => row.note}
        empty={<NoRows />}
      />
      {hidden.length > 0 && (
        <RestRow figure={sumOf(hidden)} basis={basis}>
          <LinkButton
            label={`${countText(hidden.length)} more`}
            onClick={() => setShowsAll(true)}
          />
        </RestRow>
      )}
    </Section>
  );
}

/** Stands under a list for the rows that are left out, in the list's own columns. */
function RestRow(props: { figure: Figure; basis: Basis; children: VNode }): VNode {
  const { figure, basis, children } = props;
  return (
    <div class="rest-row">
      <div class="cell main">{children}</div>
      {figureColumns<Figure>('part', basis, (it) => it).map((column) => (
        <div key={column.class} class={`cell ${column.class}`}>
          {column.text(figure)}
        </div>
      ))}
    </div>
  );
}
