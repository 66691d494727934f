import type { VNode } from 'preact';
import { baseName, findingLead, lineRangeText, shareText } from '../../../presentation/figure-text';
import type { Finding } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { useCodeActions } from '../row-actions';
import { Section } from './summary-section';

export function Findings({ findings }: { findings: Finding[] }): VNode | null {
  if (findings.length === 0) {
    return null;
  }
  return (
    <Section title="Findings">
      <dl class="findings">
        {findings.map((finding) => (
          <FindingRow key={finding.text} finding={finding} />
        ))}
      </dl>
    </Section>
  );
}

function FindingRow({ finding: { figure, text, from } }: { finding: Finding }): VNode {
  const { open } = useCodeActions();
  return (
    <>
      <dt>{shareText(figure.share)}</dt>
      <dd>
        {text}
        {from?.file && from.line !== null && (
          <>
            {` ${findingLead(from)} `}
            <LinkButton
              label={`${baseName(from.file)}:${lineRangeText({ ...from, line: from.line })}`}
              onClick={() => open(from, true)}
            />
            .
          </>
        )}
      </dd>
    </>
  );
}
