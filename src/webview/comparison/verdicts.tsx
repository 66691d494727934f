import type { VNode } from 'preact';
import { changeText, measureText } from '../../protocol/figure-text';
import type { Change, ComparisonSummary, Verdict } from '../../protocol/views';
import { Icon } from '../controls/buttons';
import { useComparison } from './comparison-context';

/** Code that is new costs time and code that is gone saves it, so they share the two colours. */
export const TENDENCY: Record<Verdict, 'slower' | 'faster' | 'same'> = {
  slower: 'slower',
  new: 'slower',
  faster: 'faster',
  gone: 'faster',
  same: 'same',
};

const ICONS = { slower: 'arrow-up', faster: 'arrow-down', same: 'dash' };

export function noiseText({ noise }: Change, summary: ComparisonSummary): string {
  return `±${measureText(noise, summary)}`;
}

/** The answer to "did it help?", and which runs gave it. */
export function VerdictBanner({ summary }: { summary: ComparisonSummary }): VNode {
  const { whole, headline } = summary;
  const { base, head } = useComparison().comparison;
  const [baseTitles, headTitles] = [base, head].map((runs) => runs.map(({ title }) => title));
  const tendency = TENDENCY[whole.verdict];
  const inMetric = { ...summary, measure: 'value' as const };
  return (
    <div class={`verdict ${tendency}`}>
      <Icon name={ICONS[tendency]} />
      <div class="spare">
        <h1 aria-live="polite">{headline}</h1>
        <p>
          {changeText(whole, inMetric)}
          <span class="muted"> · noise {noiseText(whole, inMetric)}</span>
        </p>
        <p
          class="muted"
          title={`Baseline: ${baseTitles.join(', ')}\nCurrent: ${headTitles.join(', ')}`}
        >
          {sideText(baseTitles)} → {sideText(headTitles)}
        </p>
      </div>
    </div>
  );
}

function sideText(titles: string[]): string {
  return titles.length > 1 ? `${titles[0]} and ${titles.length - 1} more` : titles[0];
}
