import type { VNode } from 'preact';
import { shareText, valueText } from '../../../presentation/figure-text';
import type { Basis, NamedFigure } from '../../../protocol/views';
import { Swatch } from '../../grid/code-cell';
import type { LegendEntry } from '../../labels';
import { figureTooltip } from '../figure-columns';

interface BreakdownProps {
  figures: NamedFigure[];
  basis: Basis;
  legendOf: (name: string) => LegendEntry;
}

/** The parts of a whole, as one stacked bar and a list. Idle time has an amount but no share. */
export function Breakdown({ figures, basis, legendOf }: BreakdownProps): VNode {
  const parts = figures
    .filter((figure) => figure.value > 0)
    .map((figure) => ({ ...figure, ...legendOf(figure.name) }));
  return (
    <div class="breakdown">
      <div class="stacked-bar">
        {parts.map(({ name, share, colour }) => (
          <span key={name} style={{ width: `${100 * share}%`, background: `var(${colour})` }} />
        ))}
      </div>
      <ul>
        {parts.map((part) => (
          <li key={part.name} title={figureTooltip(part, basis)}>
            <Swatch entry={part} />
            <span class="spare">{part.label}</span>
            <span class="number">{part.share > 0 && shareText(part.share)}</span>
            <span class="number muted">{valueText(part.value, basis.metric)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
