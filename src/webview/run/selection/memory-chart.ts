/** The timeline of a memory run has curves of the memory in use, in place of bars. */
import { bytesText } from '../../../presentation/figure-text';
import type { MemoryCurve } from '../../../protocol/views';
import type { Surface } from '../../canvas/use-canvas';
import type { LegendEntry } from '../../labels';

export type Curve = LegendEntry & { values: number[] };

const LEGEND: Record<MemoryCurve['part'], LegendEntry> = {
  heapUsed: { label: 'Heap used', colour: '--vscode-heatline-memoryMark' },
  external: { label: 'External', colour: '--vscode-charts-green' },
  rss: { label: 'RSS (own scale)', colour: '--muted' },
};
const LINE_WIDTH = 1.5;

export function toCurves(memory: MemoryCurve[]): Curve[] {
  return memory.map(({ part, values }) => ({ ...LEGEND[part], values }));
}

/** The RSS is mostly Node's own, and on one scale with it the heap would be flat. */
function hasOwnScale({ label }: Curve): boolean {
  return label === LEGEND.rss.label;
}

function peakOf(curves: Curve[]): number {
  return Math.max(0, ...curves.flatMap(({ values }) => values));
}

export function curvesScaleText(curves: Curve[]): string {
  const shared = bytesText(peakOf(curves.filter((curve) => !hasOwnScale(curve))));
  const rss = peakOf(curves.filter(hasOwnScale));
  return rss > 0 ? `up to ${shared}, RSS ${bytesText(rss)}` : `up to ${shared}`;
}

/** They overlap and are not stacked. The first one is filled. */
export function drawCurves(surface: Surface, curves: Curve[], floor: number): void {
  const { context, width } = surface;
  context.lineWidth = LINE_WIDTH;
  for (const curve of curves.toReversed()) {
    const { colour, values } = curve;
    const peak = peakOf(curves.filter((other) => hasOwnScale(other) === hasOwnScale(curve)));
    const scale = (floor - 2 * LINE_WIDTH) / (peak || 1);
    context.setLineDash(hasOwnScale(curve) ? [3, 3] : []);
    context.beginPath();
    values.forEach((bytes, bucket) => {
      context.lineTo((bucket * width) / (values.length - 1), floor - LINE_WIDTH - bytes * scale);
    });
    context.globalAlpha = 1;
    context.strokeStyle = context.fillStyle = surface.colour(colour);
    context.stroke();
    if (curve === curves[0]) {
      context.lineTo(width, floor);
      context.lineTo(0, floor);
      context.globalAlpha = 0.25;
      context.fill();
    }
  }
}
