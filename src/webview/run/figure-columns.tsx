import type { VNode } from 'preact';
import { counted, countText, INFERRED_MARK, INFERRED_NOTE } from '../../presentation/figure-text';
import { shareText, valueText } from '../../presentation/figure-text';
import { shownFigure, type Figures } from '../../presentation/shown-figure';
import type { Basis, Figure, FigureName } from '../../protocol/views';
import type { GridColumn } from '../grid/grid-types';
import { capitalised, metricTitle } from '../labels';

/** Such as `59% · 120 ms · 118 samples`. */
export function figureTooltip(figure: Figure, basis: Basis): string {
  return [shareText(figure.share), sizeText(figure, basis)].filter(Boolean).join(' · ');
}

/** Such as `120 ms · 118 samples`. */
export function sizeText(figure: Figure, { metric }: Basis): string {
  const parts = [
    metric.name !== 'samples' && valueText(figure.value, metric),
    figure.samples !== null && counted(figure.samples, 'sample'),
  ];
  return parts.filter(Boolean).join(' · ');
}

const ZERO = <span class="zero">0</span>;

/** A figure with what a cell must say about it. */
interface CellFigure extends Figure {
  inferred?: boolean;
  /** It is the self figure of code that has no cost. */
  standsIn?: boolean;
}

const STAND_IN_NOTE = 'Only your own code has cost. For other code, self stands in, in italics.';

function markedShare({ share, inferred }: CellFigure): string {
  return (inferred ? INFERRED_MARK : '') + shareText(share);
}

function ShareBar({ figure }: { figure: CellFigure }): VNode {
  return (
    <span class={figure.standsIn ? 'bar stand-in' : 'bar'} style={{ '--share': figure.share }}>
      {markedShare(figure)}
    </span>
  );
}

export function cellTooltip(figure: CellFigure, basis: Basis): string {
  const notes = [figure.inferred && INFERRED_NOTE, figure.standsIn && STAND_IN_NOTE];
  return [figureTooltip(figure, basis), ...notes].filter(Boolean).join('\n');
}

/** The share, the amount and the samples of one figure, as far as the profile has them. */
export function figureColumns<Row>(
  kind: FigureName | 'part',
  basis: Basis,
  figureOf: (row: Row) => CellFigure | null | undefined,
): GridColumn<Row>[] {
  const { metric } = basis;
  const prefix = kind === 'part' ? '' : `${kind} `;
  const title = kind === 'part' ? 'Share' : capitalised(kind);
  const ofFigure =
    <Shown,>(show: (figure: CellFigure) => Shown) =>
    (row: Row): Shown | '' => {
      const figure = figureOf(row);
      return figure ? show(figure) : '';
    };
  // Most rows of a tree have no self figure, and their zeros should not drown the others.
  const quietIfZero = (
    text: (figure: Figure) => string,
  ): Pick<GridColumn<Row>, 'text' | 'render'> => ({
    text: ofFigure(text),
    render: ofFigure((figure) => (figure.value > 0 ? text(figure) : ZERO)),
  });
  const common = { sortBy: kind, tooltip: ofFigure((figure) => cellTooltip(figure, basis)) };

  const share: GridColumn<Row> = {
    ...common,
    title,
    fullTitle: capitalised(`${prefix}share`),
    class: `number share ${kind}`,
    text: ofFigure(markedShare),
    render: ofFigure((figure) => (figure.value > 0 ? <ShareBar figure={figure} /> : ZERO)),
  };
  const value: GridColumn<Row> = {
    ...common,
    title: metric.unit === 'count' && metric.name !== 'samples' ? 'Events' : metricTitle(metric),
    fullTitle: capitalised(prefix + metric.name),
    class: `number value ${kind}`,
    ...quietIfZero((figure) => valueText(figure.value, metric)),
  };
  const samples: GridColumn<Row> = {
    ...common,
    title: 'Samples',
    fullTitle: capitalised(`${prefix}samples`),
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

type CostedRow = Figures & { inferred?: boolean };

export function costFigure(row: CostedRow): CellFigure {
  return { ...shownFigure(row, 'cost'), inferred: row.inferred, standsIn: row.cost === null };
}

export function costColumns<Row extends CostedRow>(basis: Basis): GridColumn<Row>[] {
  return figureColumns<Row>('cost', basis, costFigure);
}

/** Cost and self, and total unless the profile cannot give it. */
export function allFigureColumns<Row extends CostedRow>(
  basis: Basis,
  hasTotals: boolean,
): GridColumn<Row>[] {
  return [
    ...costColumns<Row>(basis),
    ...figureColumns<Row>('self', basis, (row) => row.self),
    ...(hasTotals ? figureColumns<Row>('total', basis, (row) => row.total) : []),
  ];
}

export function standInNotes(rows: Figures[]): string[] {
  return rows.some((row) => row.cost === null) ? [STAND_IN_NOTE] : [];
}

/** What the mark means, if one of the rows has it. */
export function inferredNotes(rows: { inferred: boolean }[]): string[] {
  return rows.some((row) => row.inferred) ? [INFERRED_NOTE] : [];
}
