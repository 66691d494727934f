import type { VNode } from 'preact';
import type { Metric } from '../../protocol/views';
import { metricTitle } from '../labels';
import { Dropdown } from './fields';

interface MetricPickerProps {
  metrics: Metric[];
  metric: string | undefined;
  onChange: (metric: string) => void;
}

export function MetricPicker({ metrics, metric, onChange }: MetricPickerProps): VNode | null {
  if (metrics.length < 2) {
    return null;
  }
  return (
    <Dropdown
      label="Metric"
      value={metric ?? metrics[0].name}
      options={metrics.map((each) => [each.name, metricTitle(each)])}
      onChange={onChange}
    />
  );
}
