import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type {
  ComparisonOptions,
  ComparisonSummary,
  ComparisonTableQuery,
} from '../../protocol/views';
import { Button } from '../controls/buttons';
import { PercentField, Segments } from '../controls/fields';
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
import { VerdictBanner } from './verdicts';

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
  // A flame graph is made of totals, and the notes say what is on screen.
  const shown: ComparisonOptions = tab === 'flame' ? { ...options, column: 'total' } : options;
  const answer = useAnswer([shown, revision], () =>
    askComparison('table', shown, { table: 'functions', limit: 0 }),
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
        <Choices summary={summary} hasColumns={tab !== 'flame'} />
        <Tabs tabs={TABS} current={tab} onChange={setTab}>
          {tab === 'flame' ? <ComparisonFlame /> : <ComparisonTable key={tab} table={tab} />}
        </Tabs>
        <Notes notes={answer.value?.summary.notes} />
      </div>
    </ComparisonContext.Provider>
  );
}

function Choices({
  summary,
  hasColumns,
}: {
  summary: ComparisonSummary;
  hasColumns: boolean;
}): VNode {
  const { options, choose } = useComparison();
  const {
    column = 'self',
    measure = 'value',
    thresholdPercent = summary.thresholdPercent,
  } = options;
  return (
    <>
      <div class="toolbar">
        <FilterBox filter={options.filter} onChange={(filter) => choose({ filter })} />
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
