import type { ComponentChildren, VNode } from 'preact';
import { LinkButton } from '../../controls/buttons';

/** Of each of Summary's lists. */
export const TOP_ROWS = 6;

interface SectionProps {
  title: string;
  /** What the rows of the section add up to. */
  sum?: string;
  link?: [label: string, onClick: () => void];
  children: ComponentChildren;
}

export function Section({ title, sum, link, children }: SectionProps): VNode {
  return (
    <section>
      <div class="section-title">
        <h2>{title}</h2>
        {sum && <span class="muted spare">{sum}</span>}
        {link && <LinkButton label={link[0]} onClick={link[1]} />}
      </div>
      {children}
    </section>
  );
}
