import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ComparisonSummary, ComparisonTableQuery } from '../../protocol/views';
import { Button } from '../controls/buttons';
import { Checkbox, PercentField, Segments } from '../controls/fields';
import { FilterBox } from '../controls/filter-box';
import { MetricPicker } from '../controls/metric-picker';
import { Notes, Placeholder } from '../controls/notices';
import { Tabs } from '../controls/tabs';
import { askComparison, send } from '../host/extension';
import { usePreference } from '../host/saved-state';
import { useAnswer } from '../host/use-answer';
import { metricTitle } from '../labels';
import { ComparisonContext, useComparison, type OpenComparison } from './comparison-context';
import { ComparisonFlame } from './comparison-flame';
import { ComparisonTable } from './comparison-table';
import { VerdictBanner } from './verdict-banner';

type TabId = ComparisonTableQuery['table'] | 'flame';

const TABS: { id: TabId; title: string }[] = [
  { id: 'functions', title: 'Functions' },
  { id: 'lines', title: 'Lines' },
  { id: 'files', title: 'Files' },
  { id: 'flame', title: 'Flame Graph' },
];

export function ComparisonReport(props: OpenComparison): VNode {
  const { options, revision } = props;
  const [tab, setTab] = usePreference<TabId>('comparison.tab', 'functions');
  const [changedOnly, setChangedOnly] = usePreference('comparison.changedOnly', false);
  // The banner and the notes speak of the rows that are on screen.
  const answer = useAnswer<{ summary: ComparisonSummary }>([tab, options, revision], () =>
    tab === 'flame'
      ? askComparison('flame', options, {})
      : askComparison('table', options, { table: tab, limit: 0 }),
  );
  // A choice that the runs cannot serve leaves the controls in place, so that it can be undone.
  const lastSummary = useRef<ComparisonSummary | undefined>(undefined);
  const summary = (lastSummary.current = answer.value?.summary ?? lastSummary.current);

  if (!summary) {
    return (
      <div class="answered" aria-busy={answer.pending}>
        <Placeholder>{answer.refusal ?? 'Comparing…'}</Placeholder>
      </div>
    );
  }
  return (
    <ComparisonContext.Provider value={props}>
      <div class="answered" aria-busy={answer.pending}>
        <VerdictBanner summary={summary} />
        <Choices summary={summary} hasColumns={tab !== 'flame'}>
          {tab !== 'flame' && (
            <Checkbox label="Only what changed" value={changedOnly} onChange={setChangedOnly} />
          )}
        </Choices>
        <Tabs tabs={TABS} current={tab} onChange={setTab}>
          {tab === 'flame' ? (
            <ComparisonFlame metric={summary.metric} />
          ) : (
            <ComparisonTable key={tab} table={tab} changedOnly={changedOnly} />
          )}
        </Tabs>
        <Notes notes={answer.value?.summary.notes} />
      </div>
    </ComparisonContext.Provider>
  );
}

interface ChoicesProps {
  summary: ComparisonSummary;
  hasColumns: boolean;
  /** Beside the filter. */
  children: ComponentChildren;
}

function Choices({ summary, hasColumns, children }: ChoicesProps): VNode {
  const { options, choose } = useComparison();
  const {
    column = 'cost',
    measure = 'value',
    thresholdPercent = summary.thresholdPercent,
  } = options;
  return (
    <>
      <div class="toolbar">
        <FilterBox filter={options.filter} onChange={(filter) => choose({ filter })} />
        {children}
        <MetricPicker
          metrics={summary.metrics}
          metric={options.metric}
          onChange={(metric) => choose({ metric })}
        />
        <Button
          label="Source Changes"
          title="Open the diff of the two runs' sources, each with its heat"
          icon="diff"
          onClick={() => send({ type: 'command', command: 'showSourceDiff' })}
        />
      </div>
      <div class="toolbar">
        <Segments
          label="Compare by"
          value={measure}
          options={[
            ['value', metricTitle(summary.metric)],
            ['samples', 'Samples'],
            ['share', 'Share'],
          ]}
          onChange={(chosen) => choose({ measure: chosen })}
        />
        {hasColumns && (
          <Segments
            label="Column"
            value={column}
            options={[
              ['cost', 'Cost'],
              ['self', 'Self'],
              ['total', 'Total'],
            ]}
            onChange={(chosen) => choose({ column: chosen })}
          />
        )}
        <PercentField
          label="Threshold"
          title="A change under this much of the baseline counts as the same"
          value={thresholdPercent}
          onChange={(chosen) => choose({ thresholdPercent: chosen })}
        />
      </div>
    </>
  );
}
