import type { VNode } from 'preact';
import { counted } from '../../../presentation/figure-text';
import type { FunctionRow, LineRow, Summary, TreeRow } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { Answered, Notice } from '../../controls/notices';
import { nameColumn } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import { listedRows } from '../../grid/rows';
import { send } from '../../host/extension';
import { categoryLegend, stateLegend } from '../../labels';
import { figureColumns } from '../figure-columns';
import { useCodeRows } from '../row-actions';
import { useRun, useView } from '../run-context';
import { Breakdown } from './breakdown';
import { CostSummary } from './cost-summary';
import { Findings } from './findings';
import { LINE_COLUMN } from './lines-view';
import { RunFacts } from './run-facts';
import { Section, TOP_ROWS } from './summary-section';
import { NoRows } from './no-rows';
import { Offers } from './summary-offers';
import { GapNotices } from './view-parts';
import { BlockedLoop } from './waits/blocked-loop';

/** With less than this on the user's lines, the lines of other code are worth a list too. */
const MOSTLY_OWN_SHARE = 0.5;

export function SummaryView(): VNode {
  const { measurement } = useRun();
  const { knows } = measurement;
  const isMemory = measurement.metrics[0].reads === 'memory';
  // With no line at all, the functions come first and one note says why.
  const isByFunction = isMemory && knows.positions === 'function';
  return (
    <Answered answer={useView('summary', {})}>
      {(summary) => (
        <div class="summary">
          <SummaryNotices summary={isByFunction ? { ...summary, gaps: [] } : summary} />
          <div class="sections">
            <Findings findings={summary.findings} />
            {!isByFunction && <CostSummary ownLines={summary.ownLines} />}
            <BlockedLoop />
            <Rankings summary={summary} />
            {summary.categories.some(({ value }) => value > 0) && (
              <Section title="By category">
                <Breakdown
                  figures={summary.categories}
                  basis={summary.basis}
                  legendOf={categoryLegend}
                />
              </Section>
            )}
            {!isMemory && summary.states.length > 0 && (
              <Section title="By VM state">
                <Breakdown figures={summary.states} basis={summary.basis} legendOf={stateLegend} />
                {!knows.vmStates && (
                  <p class="muted">
                    The precise collector also tells parsing and compiling apart, and lists C++
                    entry points and deoptimisations.
                  </p>
                )}
              </Section>
            )}
            <Section title="Run">
              <RunFacts basis={summary.basis} />
            </Section>
          </div>
          <Caution />
        </div>
      )}
    </Answered>
  );
}

function SummaryNotices({ summary }: { summary: Summary }): VNode {
  const { warnings } = useRun().overview;
  const { whyNoOwnCode, gaps, basis } = summary;
  return (
    <>
      {[...warnings, ...(whyNoOwnCode ? [whyNoOwnCode] : [])].map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <Offers offers={summary.offers} />
      <GapNotices gaps={gaps} />
      {basis.notes.map((note) => (
        <Notice key={note} kind="info">
          {note}
        </Notice>
      ))}
    </>
  );
}

function Rankings({ summary }: { summary: Summary }): VNode {
  const { navigation, selection } = useRun();
  const { basis, ownLines, functions, hotPath } = summary;
  const lines = summary.lines.slice(0, TOP_ROWS);
  const listsOtherCode =
    ownLines.onLines.share < MOSTLY_OWN_SHARE && lines.some((row) => row.category !== 'own');
  const common = { ...useCodeRows(), order: selection, maxRows: TOP_ROWS };
  const showHotPath = (): void => {
    navigation.setWantsHotPath(true);
    navigation.goTo('tree');
  };
  const pathLength = (hotPath.at(-1)?.depth ?? 0) + 1;
  const pathTitle =
    pathLength > TOP_ROWS
      ? `The innermost ${TOP_ROWS} of ${counted(pathLength, 'call')}`
      : 'From caller to callee';

  return (
    <>
      {listsOtherCode && (
        <Section title="Hottest lines of all code">
          <Grid
            {...common}
            id="top-lines"
            label="Hottest lines of all code"
            rows={listedRows(lines)}
            columns={[LINE_COLUMN, ...figureColumns<LineRow>('self', basis, (row) => row.self)]}
            empty={<NoRows />}
          />
        </Section>
      )}
      <Section
        title="Hottest functions"
        link={['All functions', () => navigation.goTo('functions')]}
      >
        <Grid
          {...common}
          id="top-functions"
          label="Hottest functions"
          rows={listedRows(functions.slice(0, TOP_ROWS))}
          columns={[
            nameColumn<FunctionRow>('Function'),
            ...figureColumns<FunctionRow>('self', basis, (row) => row.self),
          ]}
          empty={<NoRows />}
        />
      </Section>
      {hotPath.length > 0 && (
        <Section title="Hot path" link={['Show in call tree', showHotPath]}>
          <Grid
            {...common}
            id="hot-path"
            label="Hot path"
            rows={listedRows(hotPath.slice(-TOP_ROWS))}
            columns={[
              nameColumn<TreeRow>(pathTitle),
              ...figureColumns<TreeRow>('total', basis, (row) => row.total),
            ]}
            empty={<NoRows />}
          />
        </Section>
      )}
    </>
  );
}

function Caution(): VNode {
  return (
    <Notice kind="info">
      These figures come from samples, so small ones are rough. V8 also inlines hot functions, which
      can move their time to a caller.{' '}
      <LinkButton
        label="How far to trust the figures"
        onClick={() => send({ type: 'command', command: 'showAccuracy' })}
      />
    </Notice>
  );
}
