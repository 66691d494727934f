import type { VNode } from 'preact';
import { counted, countText, shareText, valueText } from '../../protocol/figure-text';
import type { Basis, Figure } from '../../protocol/views';
import type { Column } from '../grid/grid-types';
import { metricTitle } from '../labels';

/** Such as `59% · 120 ms · 118 samples`. */
export function figureText(figure: Figure, { metric }: Basis): string {
  const parts = [
    shareText(figure.share),
    metric.name !== 'samples' && valueText(figure.value, metric),
    figure.samples !== null && counted(figure.samples, 'sample'),
  ];
  return parts.filter(Boolean).join(' · ');
}

const ZERO = <span class="zero">0</span>;

function ShareBar({ share }: { share: number }): VNode {
  return (
    <span class="bar" style={{ '--share': share }}>
      {shareText(share)}
    </span>
  );
}

/** The share, the amount and the samples of one figure, as far as the profile has them. */
export function figureColumns<Row>(
  kind: 'self' | 'total',
  basis: Basis,
  figureOf: (row: Row) => Figure | null | undefined,
): Column<Row>[] {
  const { metric } = basis;
  const title = kind === 'self' ? 'Self' : 'Total';
  const ofFigure =
    <Shown,>(show: (figure: Figure) => Shown) =>
    (row: Row): Shown | '' => {
      const figure = figureOf(row);
      return figure ? show(figure) : '';
    };
  // Most rows of a tree have no self figure, and their zeros should not drown the others.
  const quietIfZero = (text: (figure: Figure) => string): Pick<Column<Row>, 'text' | 'render'> => ({
    text: ofFigure(text),
    render: ofFigure((figure) => (figure.value > 0 ? text(figure) : ZERO)),
  });
  const common = { sortBy: kind, tooltip: ofFigure((figure) => figureText(figure, basis)) };

  const share: Column<Row> = {
    ...common,
    title,
    fullTitle: `${title} share`,
    class: `number share ${kind}`,
    text: ofFigure((figure) => shareText(figure.share)),
    render: ofFigure((figure) => (figure.value > 0 ? <ShareBar share={figure.share} /> : ZERO)),
  };
  const value: Column<Row> = {
    ...common,
    title: metric.unit === 'count' && metric.name !== 'samples' ? 'Events' : metricTitle(metric),
    fullTitle: `${title} ${metric.name}`,
    class: `number value ${kind}`,
    ...quietIfZero((figure) => valueText(figure.value, metric)),
  };
  const samples: Column<Row> = {
    ...common,
    title: 'Samples',
    fullTitle: `${title} samples`,
    class: `number samples ${kind}`,
    ...quietIfZero((figure) => (figure.samples === null ? '' : countText(figure.samples))),
  };
  if (metric.name === 'samples') {
    return [share, { ...samples, class: 'number' }];
  }
  return basis.totalSamples === null
    ? [share, { ...value, class: 'number' }]
    : [share, value, samples];
}

/** Self, and total unless the profile cannot give it. */
export function selfAndTotalColumns<Row extends { self: Figure; total: Figure | null }>(
  basis: Basis,
  hasTotals: boolean,
): Column<Row>[] {
  return [
    ...figureColumns<Row>('self', basis, (row) => row.self),
    ...(hasTotals ? figureColumns<Row>('total', basis, (row) => row.total) : []),
  ];
}
