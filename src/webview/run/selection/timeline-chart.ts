/** Draws the timeline's stacked bars and its axes. */
import {
  amountText,
  counted,
  countText,
  timeText,
  valueText,
} from '../../../presentation/figure-text';
import type { Timeline } from '../../../protocol/views';
import type { Surface } from '../../canvas/use-canvas';
import type { LegendEntry } from '../../labels';
import { curvesScaleText, drawCurves } from './memory-chart';

/** The strip of labels under the bars. The stylesheet leaves the same room. */
const AXIS_HEIGHT = 16;
const LABEL_MIDDLE = 9;
const LABEL_GAP = 12;
const PIXELS_PER_TICK = 80;

export interface Chart extends Omit<Timeline, 'series' | 'memory'> {
  series: (LegendEntry & { values: number[] })[];
  buckets: number;
  /** The series are the curves of a memory run, and are not stacked. */
  showsMemory: boolean;
}

/** What a bucket holds. Time is elapsed time: a thread that is blocked or descheduled is busy. */
export function chartValueText({ metric, buckets, durationMs }: Chart, value: number): string {
  if (metric.unit !== 'ms') {
    return valueText(value, metric);
  }
  const atOnce = (value * buckets) / durationMs;
  return metric.addsUp === 'overlapping'
    ? `${atOnce.toFixed(1)} at once`
    : `${Math.round(100 * atOnce)}% of a thread`;
}

/** The value at the top of the chart. For time that is a whole number of threads. */
function ceilingOf(chart: Chart): number {
  let peak = 0;
  for (let bucket = 0; bucket < chart.buckets; bucket++) {
    const height = chart.series.reduce((sum, { values }) => sum + values[bucket], 0);
    peak = Math.max(peak, height);
  }
  if (chart.metric.unit !== 'ms') {
    return peak;
  }
  // A sample that straddles two buckets lifts one a little past a full thread.
  const thread = chart.durationMs / chart.buckets;
  return thread * Math.max(1, Math.ceil(peak / thread - 0.25));
}

function drawBars(surface: Surface, chart: Chart, floor: number): void {
  const { context, width } = surface;
  const scale = floor / ceilingOf(chart);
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
}

export function drawChart(surface: Surface, chart: Chart, hasAxis: boolean): void {
  const { context, width } = surface;
  const floor = surface.height - (hasAxis ? AXIS_HEIGHT : 0);
  if (chart.showsMemory) {
    drawCurves(surface, chart.series, floor);
  } else {
    drawBars(surface, chart, floor);
  }
  if (hasAxis) {
    context.globalAlpha = 1;
    context.fillStyle = surface.colour('--muted');
    const label = scaleText(chart);
    const labelLeft = width - context.measureText(label).width;
    context.fillText(label, labelLeft, floor + LABEL_MIDDLE);
    drawTimeAxis(surface, chart.durationMs, floor, labelLeft - LABEL_GAP);
  }
}

/** What the height of the chart stands for. */
function scaleText(chart: Chart): string {
  const { metric, buckets, durationMs } = chart;
  const ceiling = ceilingOf(chart);
  if (chart.showsMemory) {
    return curvesScaleText(chart.series);
  }
  if (metric.unit !== 'ms') {
    return `up to ${amountText(ceiling, metric)} in ${timeText(durationMs / buckets)}`;
  }
  const atOnce = (ceiling * buckets) / durationMs;
  return metric.addsUp === 'overlapping'
    ? `${metric.name}, up to ${countText(atOnce)} at once`
    : `busy, up to ${counted(atOnce, 'thread')}`;
}

/** Its ticks end at `right`. */
function drawTimeAxis(surface: Surface, durationMs: number, top: number, right: number): void {
  const { context, width } = surface;
  const step = roundStep((durationMs * PIXELS_PER_TICK) / width);
  const [unit, unitMs] = step >= 100 && durationMs >= 1000 ? ['s', 1000] : ['ms', 1];
  for (let tick = 0; tick * step < durationMs; tick++) {
    const x = Math.round((tick * step * width) / durationMs);
    const label = `${Number(((tick * step) / unitMs).toPrecision(6))} ${unit}`;
    if (x + 3 + context.measureText(label).width <= right) {
      context.fillRect(x, top, 1, 4);
      context.fillText(label, x + 3, top + LABEL_MIDDLE);
    }
  }
}

/** The next 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
