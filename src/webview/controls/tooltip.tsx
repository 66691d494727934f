import type { ComponentChildren, VNode } from 'preact';

export interface Point {
  x: number;
  y: number;
}

const GAP = 14;

/** Opens from a point of the window towards its middle, where there is room. */
export function Tooltip({ at, children }: { at: Point; children: ComponentChildren }): VNode {
  const { innerWidth, innerHeight } = window;
  const across =
    at.x < innerWidth / 2 ? { left: `${at.x + GAP}px` } : { right: `${innerWidth - at.x + GAP}px` };
  const down =
    at.y < innerHeight / 2
      ? { top: `${at.y + GAP}px` }
      : { bottom: `${innerHeight - at.y + GAP}px` };
  return (
    <div class="tooltip" role="tooltip" style={{ ...across, ...down }}>
      {children}
    </div>
  );
}

/** Names beside their values. */
export function Facts({ facts }: { facts: [ComponentChildren, ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
