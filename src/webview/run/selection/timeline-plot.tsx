import type { TargetedPointerEvent, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useCanvas } from '../../canvas/use-canvas';
import { Facts, Tooltip, type Point } from '../../controls/tooltip';
import { Swatch } from '../../grid/code-cell';
import { momentText, RangeOverlay, type TimeRange } from './time-range';
import { chartValueText, drawChart, type Chart } from './timeline-chart';

/** A shorter movement is a click. */
const DRAG_PIXELS = 3;

type PlotEvent = TargetedPointerEvent<HTMLElement>;

interface TimelinePlotProps {
  chart: Chart;
  hasAxis: boolean;
  /** The whole run if absent. */
  range: TimeRange | undefined;
  onDraft: (range: TimeRange | undefined) => void;
}

export function TimelinePlot({ chart, hasAxis, range, onDraft }: TimelinePlotProps): VNode {
  const { durationMs } = chart;
  const shownRange = range ?? { fromMs: 0, toMs: durationMs };
  const canvas = useCanvas((surface) => drawChart(surface, chart, hasAxis));
  const drag = useRef<{ anchorMs: number; startX: number } | undefined>(undefined);
  const [hover, setHover] = useState<{ at: Point; ms: number }>();

  const timeAt = ({ currentTarget, clientX }: PlotEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return durationMs * Math.min(Math.max((clientX - left) / width, 0), 1);
  };
  const startDrag = (event: PlotEvent): void => {
    // Dragging one edge of a range keeps the other.
    const edge = range && (event.target as HTMLElement).dataset.edge;
    const otherEdge = edge === 'fromMs' ? shownRange.toMs : shownRange.fromMs;
    drag.current = { anchorMs: edge ? otherEdge : timeAt(event), startX: event.clientX };
    event.currentTarget.setPointerCapture(event.pointerId);
    if (!edge) {
      onDraft(undefined);
    }
  };
  const move = (event: PlotEvent): void => {
    const ms = timeAt(event);
    setHover(drag.current ? undefined : { at: { x: event.clientX, y: event.clientY }, ms });
    if (drag.current && Math.abs(event.clientX - drag.current.startX) >= DRAG_PIXELS) {
      const { anchorMs } = drag.current;
      onDraft({ fromMs: Math.min(anchorMs, ms), toMs: Math.max(anchorMs, ms) });
    }
  };

  return (
    <div
      class={range ? 'plot ranged' : 'plot'}
      onPointerDown={(event) => event.button === 0 && startDrag(event)}
      onPointerMove={move}
      onLostPointerCapture={() => (drag.current = undefined)}
      onPointerLeave={() => setHover(undefined)}
    >
      <canvas
        ref={canvas}
        role="img"
        aria-label={
          chart.showsMemory ? 'The memory in use' : `The run's ${chart.metric.name}, stacked`
        }
      />
      <RangeOverlay range={shownRange} durationMs={durationMs} onChange={onDraft} />
      {hover && <BucketTooltip chart={chart} {...hover} />}
    </div>
  );
}

function BucketTooltip({ chart, at, ms }: { chart: Chart; at: Point; ms: number }): VNode {
  const bucket = Math.min(Math.floor((ms / chart.durationMs) * chart.buckets), chart.buckets - 1);
  const busy = chart.series.filter(({ values }) => values[bucket] > 0);
  return (
    <Tooltip at={at}>
      <strong>{momentText(ms, chart.durationMs)}</strong>
      <Facts
        facts={busy.map((series) => [
          <>
            <Swatch entry={series} />
            {series.label}
          </>,
          chartValueText(chart, series.values[bucket]),
        ])}
      />
      <div class="muted">Drag to select a time range</div>
    </Tooltip>
  );
}
