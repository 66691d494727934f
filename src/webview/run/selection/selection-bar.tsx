import type { VNode } from 'preact';
import { timeText } from '../../../presentation/figure-text';
import { hasSameSamples, WHOLE_RUN } from '../../../presentation/selected-samples';
import type { Selection } from '../../../protocol/views';
import { Dropdown, Segments } from '../../controls/fields';
import { FilterBox } from '../../controls/filter-box';
import { MetricPicker } from '../../controls/metric-picker';
import { useRun } from '../run-context';
import { ThreadPicker } from './thread-picker';
import { VersionPicker } from './version-picker';

const NO_REGION = '';

export function SelectionBar(): VNode {
  const { overview, selection, select } = useRun();
  return (
    <div class="selection-bar" role="group" aria-label="Selection">
      {overview.run.testTime && <TestSwitch testTime={overview.run.testTime} />}
      <FilterBox filter={selection.filter} onChange={(filter) => select({ filter })} />
      {overview.threads.length > 1 && selection.region === undefined && <ThreadPicker />}
      {overview.regions.length > 0 && <RegionPicker />}
      <VersionPicker />
      <MetricPicker
        metrics={overview.metrics}
        metric={selection.metric}
        onChange={(metric) => select({ metric })}
      />
    </div>
  );
}

/** Neither side is on while the user has a range or threads of their own. */
function TestSwitch({ testTime }: { testTime: Selection }): VNode {
  const { selection, select } = useRun();
  const sides: Record<string, Selection> = { test: testTime, whole: {} };
  return (
    <Segments
      label="Part of the run"
      value={Object.keys(sides).find((side) => hasSameSamples(selection, sides[side])) ?? ''}
      options={[
        ['test', 'Test'],
        ['whole', 'Whole run'],
      ]}
      onChange={(side) => select({ ...WHOLE_RUN, ...sides[side] })}
    />
  );
}

function RegionPicker(): VNode {
  const { overview, selection, select } = useRun();
  const regions = overview.regions.map(({ region, title, durationMs }): [string, string] => [
    String(region),
    `${title} (${timeText(durationMs)})`,
  ]);
  return (
    <Dropdown
      label="Region"
      value={String(selection.region ?? NO_REGION)}
      options={[[NO_REGION, 'Whole run'], ...regions]}
      onChange={(value) =>
        select({ region: value === NO_REGION ? undefined : Number(value), threads: undefined })
      }
    />
  );
}
