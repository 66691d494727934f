/** Draws the timeline's stacked bars and its axes. */
import { counted, timeText, valueText } from '../../../protocol/figure-text';
import type { Timeline } from '../../../protocol/views';
import type { Surface } from '../../canvas/use-canvas';
import type { Slice } from '../../labels';

/** The strips of labels above and under the bars. The stylesheet leaves the same room. */
const AXIS_HEIGHT = 16;
const PIXELS_PER_TICK = 80;

export interface Chart extends Omit<Timeline, 'series'> {
  series: (Slice & { values: number[] })[];
  buckets: number;
}

/** What a bucket holds: for time, how much of a core was busy. */
export function amountText(chart: Chart, value: number): string {
  if (chart.metric.unit !== 'ms') {
    return valueText(value, chart.metric);
  }
  return `${Math.round((100 * value * chart.buckets) / chart.durationMs)}% of a core`;
}

/** The value at the top of the chart. For time that is a whole number of cores. */
function ceilingOf(chart: Chart): number {
  let peak = 0;
  for (let bucket = 0; bucket < chart.buckets; bucket++) {
    const height = chart.series.reduce((sum, { values }) => sum + values[bucket], 0);
    peak = Math.max(peak, height);
  }
  if (chart.metric.unit !== 'ms') {
    return peak;
  }
  // A sample that straddles two buckets lifts one a little past a full core.
  const core = chart.durationMs / chart.buckets;
  return core * Math.max(1, Math.ceil(peak / core - 0.25));
}

export function drawChart(surface: Surface, chart: Chart): void {
  const { context, width } = surface;
  const floor = surface.height - AXIS_HEIGHT;
  const ceiling = ceilingOf(chart);
  const scale = (floor - AXIS_HEIGHT) / ceiling;
  context.globalAlpha = 0.8;
  for (let bucket = 0; bucket < chart.buckets; bucket++) {
    const left = Math.round((bucket * width) / chart.buckets);
    const right = Math.round(((bucket + 1) * width) / chart.buckets);
    let top = floor;
    for (const { colour, values } of chart.series) {
      const height = values[bucket] * scale;
      top -= height;
      context.fillStyle = surface.colour(colour);
      context.fillRect(left, top, right - left, height);
    }
  }
  context.globalAlpha = 1;
  context.clearRect(0, 0, width, AXIS_HEIGHT);
  context.fillStyle = surface.colour('--muted');
  context.fillText(scaleText(chart, ceiling), 0, AXIS_HEIGHT / 2);
  drawTimeAxis(surface, chart.durationMs, floor);
}

function scaleText(chart: Chart, ceiling: number): string {
  const { metric, buckets, durationMs } = chart;
  return metric.unit === 'ms'
    ? `CPU use, from 0 to ${counted((ceiling * buckets) / durationMs, 'core')}`
    : `${metric.name}, from 0 to ${amountText(chart, ceiling)} in ${timeText(durationMs / buckets)}`;
}

function drawTimeAxis({ context, width }: Surface, durationMs: number, top: number): void {
  const step = roundStep((durationMs * PIXELS_PER_TICK) / width);
  const [unit, unitMs] = step >= 100 && durationMs >= 1000 ? ['s', 1000] : ['ms', 1];
  for (let tick = 0; tick * step < durationMs; tick++) {
    const x = Math.round((tick * step * width) / durationMs);
    const label = `${Number(((tick * step) / unitMs).toPrecision(6))} ${unit}`;
    context.fillRect(x, top, 1, 4);
    if (x + 3 + context.measureText(label).width <= width) {
      context.fillText(label, x + 3, top + AXIS_HEIGHT / 2 + 1);
    }
  }
}

/** The next 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
