import type { VNode } from 'preact';
import { counted } from '../../../../presentation/figure-text';
import { OVERLAP_NOTE } from '../../../../presentation/wait-text';
import type { WaitRow, Waits } from '../../../../protocol/views';
import { Answered, Notice } from '../../../controls/notices';
import { Grid } from '../../../grid/grid';
import { listedRows } from '../../../grid/rows';
import { useCodeActions } from '../../row-actions';
import { useRun, useView } from '../../run-context';
import { RunFacts } from '../run-facts';
import { Section, TOP_ROWS } from '../summary-section';
import { BlockedLoop } from './blocked-loop';
import { WAIT_LINE_COLUMN, waitColumn } from './wait-columns';
import { NoWaits } from './waits-view';

/** Summary, while the metric is waits. Nothing in it is a share of the run. */
export function WaitsSummary(): VNode {
  const { warnings } = useRun().overview;
  return (
    <Answered answer={useView('waits', { limit: TOP_ROWS })}>
      {(waits) => (
        <div class="summary">
          {warnings.map((warning) => (
            <Notice key={warning} kind="warning">
              {warning}
            </Notice>
          ))}
          <div class="sections">
            <LongestWaits waits={waits} />
            <BlockedLoop />
            <Section title="Run">
              <RunFacts />
            </Section>
          </div>
          {[...waits.basis.notes, OVERLAP_NOTE].map((note) => (
            <Notice key={note} kind="info">
              {note}
            </Notice>
          ))}
        </div>
      )}
    </Answered>
  );
}

function LongestWaits({ waits: { rows, rowCount, largestCostMs } }: { waits: Waits }): VNode {
  const { navigation, selection } = useRun();
  const figures = (['costMs', 'waitMs', 'count'] as const).map((figure) =>
    waitColumn(figure, largestCostMs),
  );
  return (
    <Section
      title="Where your code waited"
      sum={counted(rowCount, 'line')}
      link={['All waits', () => navigation.goTo('waits')]}
    >
      <Grid<WaitRow, string>
        id="top-waits"
        label="Where your code waited"
        order={selection}
        maxRows={TOP_ROWS}
        rows={listedRows(rows)}
        columns={[WAIT_LINE_COLUMN, ...figures]}
        onOpen={useCodeActions().open}
        empty={<NoWaits />}
      />
    </Section>
  );
}
