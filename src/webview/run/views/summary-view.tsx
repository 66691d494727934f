import type { ComponentChildren, VNode } from 'preact';
import { counted, shareText } from '../../../protocol/figure-text';
import type { FunctionRow, LineRow, Summary, TreeRow } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { Answered, Notice } from '../../controls/notices';
import { nameColumn } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import { listedRows } from '../../grid/rows';
import { send } from '../../host/extension';
import { categorySlice, stateSlice } from '../../labels';
import { figureColumns } from '../figure-columns';
import { useCodeRows } from '../row-actions';
import { useRun, useView } from '../run-context';
import { Breakdown } from './breakdown';
import { FunctionName } from './functions-view';
import { LINE_COLUMN, NoLines } from './lines-view';
import { RunFacts } from './run-facts';
import { NoRows } from './view-parts';

const TOP_ROWS = 6;
/** From this share on, unplaced inlined code is worth another run. */
const NOTABLE_UNPLACED_SHARE = 0.05;

export function SummaryView(): VNode {
  const { knows } = useRun().overview;
  return (
    <Answered answer={useView('summary', {})}>
      {(summary) => (
        <div class="summary">
          <SummaryNotices summary={summary} />
          <div class="sections">
            <Rankings summary={summary} />
            <Section title="By category">
              <Breakdown
                figures={summary.categories}
                basis={summary.basis}
                sliceOf={categorySlice}
              />
            </Section>
            <Section title="By VM state">
              <Breakdown figures={summary.states} basis={summary.basis} sliceOf={stateSlice} />
              {!knows.vmStates && (
                <p class="muted">
                  The precise collector also tells parsing and compiling apart, and lists C++ entry
                  points and deoptimisations.
                </p>
              )}
            </Section>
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
  const { warnings, run } = useRun().overview;
  const { collector, command } = run;
  const { whyNoOwnCode, unplacedInlinedShare, basis } = summary;
  return (
    <>
      {[...warnings, ...(whyNoOwnCode ? [whyNoOwnCode] : [])].map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      {unplacedInlinedShare > NOTABLE_UNPLACED_SHARE && (
        <Notice kind="info">
          {shareText(unplacedInlinedShare)} of this run is in inlined code, line unknown. The
          precise collector can place it.{' '}
          {collector === 'inspector' && command && (
            <LinkButton
              label="Profile again precisely"
              onClick={() => send({ type: 'command', command: 'profilePrecisely' })}
            />
          )}
        </Notice>
      )}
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
  const { basis, lines, functions, hotPath } = summary;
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
      <Section title="Hottest lines" link={['All lines', () => navigation.goTo('lines')]}>
        <Grid
          {...common}
          id="top-lines"
          label="Hottest lines"
          rows={listedRows(lines.slice(0, TOP_ROWS))}
          columns={[LINE_COLUMN, ...figureColumns<LineRow>('self', basis, (row) => row.self)]}
          empty={<NoLines />}
        />
      </Section>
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
            { ...nameColumn<FunctionRow>('Function'), render: (row) => <FunctionName row={row} /> },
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

interface SectionProps {
  title: string;
  link?: [label: string, onClick: () => void];
  children: ComponentChildren;
}

function Section({ title, link, children }: SectionProps): VNode {
  return (
    <section>
      <div class="section-title">
        <h2>{title}</h2>
        {link && <LinkButton label={link[0]} onClick={link[1]} />}
      </div>
      {children}
    </section>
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
