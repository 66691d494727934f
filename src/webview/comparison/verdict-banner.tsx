import type { VNode } from 'preact';
import { adviceOf, sideTitle, tendencyOf, wholeCells } from '../../presentation/verdict-text';
import type { RunRef } from '../../protocol/runs';
import type { ComparisonSummary, WholeChange } from '../../protocol/views';
import { Button, Icon, IconButton, LinkButton } from '../controls/buttons';
import { Notice } from '../controls/notices';
import { send } from '../host/extension';
import { capitalised } from '../labels';
import { useComparison } from './comparison-context';

const ICONS = {
  slower: 'arrow-up',
  faster: 'arrow-down',
  same: 'dash',
  inconclusive: 'question',
  withheld: 'warning',
};

function lookOf({ whole, withheld }: ComparisonSummary): keyof typeof ICONS {
  if (withheld.length > 0) {
    return 'withheld';
  }
  return whole.conclusive ? tendencyOf(whole) : 'inconclusive';
}

/** The answer to "did it help?", how sure it is, and which runs gave it. */
export function VerdictBanner({ summary }: { summary: ComparisonSummary }): VNode {
  const look = lookOf(summary);
  return (
    <section class={`verdict-banner ${look}`} aria-label="Verdict">
      <div class="headline">
        <Icon name={ICONS[look]} />
        <h1 aria-live="polite">{summary.headline}</h1>
      </div>
      <table>
        <tbody>
          {summary.wholes.map((whole) => (
            <WholeRow key={whole.kind} whole={whole} summary={summary} />
          ))}
        </tbody>
      </table>
      <Sides />
      <NextStep summary={summary} />
      {summary.warnings.length > 0 && (
        <div class="side-warnings" role="note" tabIndex={0}>
          {summary.warnings.map((warning) => (
            <Notice key={warning} kind="warning">
              {warning}
            </Notice>
          ))}
        </div>
      )}
    </section>
  );
}

const MEANINGS: Record<WholeChange['kind'], string> = {
  sampled: 'The sum of all rows. For time, that in which a thread was not idle',
  elapsed: 'From the start of the run to its end, by the clock',
  cpu: 'What all threads of the Node processes took of the processors',
};

function WholeRow({ whole, summary }: { whole: WholeChange; summary: ComparisonSummary }): VNode {
  const { baseline, current, change, interval } = wholeCells(whole, summary);
  return (
    <tr>
      <th scope="row" title={MEANINGS[whole.kind]}>
        {capitalised(whole.name)}
      </th>
      <td>{baseline}</td>
      <td class="muted">→</td>
      <td>{current}</td>
      <td class="change">{change}</td>
      <td class="interval muted" title="Where the true change lies">
        {interval && `(${interval})`}
      </td>
    </tr>
  );
}

function Sides(): VNode {
  const { base, head } = useComparison().comparison;
  const [baseText, headText] = [base, head].map(sideText);
  return (
    <div class="sides">
      <span class="muted" title={`Baseline: ${baseText}\nCurrent: ${headText}`}>
        {baseText} → {headText}
      </span>
      <IconButton
        label="Swap Sides"
        icon="arrow-swap"
        onClick={() => send({ type: 'command', command: 'swapSides' })}
      />
    </div>
  );
}

function sideText(runs: RunRef[]): string {
  return runs.length > 1 ? `${sideTitle(runs)} ×${runs.length}` : sideTitle(runs);
}

function NextStep({ summary }: { summary: ComparisonSummary }): VNode | null {
  const { choose } = useComparison();
  if (summary.isSettled) {
    return null;
  }
  return (
    <div class="next-step">
      <span>{adviceOf(summary).join(' ')}</span>
      {summary.withheld.length > 0 && (
        <LinkButton label="Compare Anyway" onClick={() => choose({ allowIncomplete: true })} />
      )}
      {summary.moreRuns !== null && (
        <Button
          label="Record More Runs"
          primary
          onClick={() => send({ type: 'command', command: 'recordMoreRuns' })}
        />
      )}
    </div>
  );
}
