import type { VNode } from 'preact';
import { timeText } from '../../../protocol/figure-text';
import { Dropdown } from '../../controls/fields';
import { FilterBox } from '../../controls/filter-box';
import { MetricPicker } from '../../controls/metric-picker';
import { useRun } from '../run-context';
import { ThreadPicker } from './thread-picker';

const WHOLE_RUN = '';

export function SelectionBar(): VNode {
  const { overview, selection, select } = useRun();
  return (
    <div class="toolbar" role="group" aria-label="Selection">
      <FilterBox filter={selection.filter} onChange={(filter) => select({ filter })} />
      {overview.threads.length > 1 && selection.region === undefined && <ThreadPicker />}
      {overview.regions.length > 0 && <RegionPicker />}
      <MetricPicker
        metrics={overview.metrics}
        metric={selection.metric}
        onChange={(metric) => select({ metric })}
      />
    </div>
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
      value={String(selection.region ?? WHOLE_RUN)}
      options={[[WHOLE_RUN, 'Whole run'], ...regions]}
      onChange={(value) =>
        select({ region: value === WHOLE_RUN ? undefined : Number(value), threads: undefined })
      }
    />
  );
}
