import type { ComponentChildren, TargetedMouseEvent, VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { useCanvas } from '../canvas/use-canvas';
import { IconButton } from '../controls/buttons';
import { handleKey, type Keymap } from '../controls/keys';
import { Facts, Tooltip, type Point } from '../controls/tooltip';
import { actionKeys } from '../grid/grid-keys';
import { RowActions } from '../grid/grid-row';
import type { RowAction } from '../grid/grid-types';
import { drawFlame, type BoxStyle } from './draw-flame';
import {
  BOX_HEIGHT,
  boxAt,
  levelsOf,
  neighbourOf,
  parentOf,
  widestChildOf,
  type Box,
} from './flame-layout';

export interface BoxDescription {
  place: string;
  /** The first is also shown under the graph for the selected box. */
  facts: [string, string][];
}

interface FlameGraphProps<Item extends Box> {
  label: string;
  boxes: Item[];
  /** The key of the box that fills the width. */
  zoom: string | undefined;
  onZoom: (key: string | undefined) => void;
  /** Called with the deepest row that is on screen, when the user scrolls. */
  onScrollTo?: (row: number) => void;
  styleOf: (box: Item) => BoxStyle;
  describe: (box: Item) => BoxDescription;
  onOpen: (box: Item) => void;
  actions: RowAction<Item>[];
}

/** Callers are above their callees, so the graph starts at the top of the view. */
export function FlameGraph<Item extends Box>(props: FlameGraphProps<Item>): VNode {
  const { boxes, zoom, onZoom, styleOf, describe, onOpen, actions } = props;
  const levels = useMemo(() => levelsOf(boxes), [boxes]);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [selectedKey, setSelectedKey] = useState(zoom);
  const [hover, setHover] = useState<{ box: Item; at: Point }>();
  const selected = boxes.find((box) => box.key === selectedKey);
  const canvas = useCanvas((surface) =>
    drawFlame(surface, { levels, scrollTop, selected, hovered: hover?.box, styleOf }),
  );

  const boxUnder = (event: TargetedMouseEvent<HTMLCanvasElement>): Item | undefined => {
    const depth = Math.floor((event.offsetY + scrollTop) / BOX_HEIGHT);
    return boxAt(levels, depth, event.offsetX / event.currentTarget.clientWidth);
  };
  const onMouseMove = (event: TargetedMouseEvent<HTMLCanvasElement>): void => {
    const box = boxUnder(event);
    setHover(box && { box, at: { x: event.clientX, y: event.clientY } });
  };
  const onClick = (event: TargetedMouseEvent<HTMLCanvasElement>): void => {
    const box = boxUnder(event);
    setSelectedKey(box?.key);
    setHover(undefined);
    if (box && (event.ctrlKey || event.metaKey)) {
      onOpen(box);
    } else if (box) {
      onZoom(box.key);
    }
  };
  const moveTo = (box: Item | undefined): void => {
    if (box && scroller.current) {
      setSelectedKey(box.key);
      scrollIntoView(scroller.current, box);
    }
  };
  const start = (): void => moveTo(levels[0].toSorted((a, b) => b.width - a.width)[0]);
  const keymap: Keymap = selected
    ? {
        ArrowUp: () => moveTo(parentOf(levels, selected)),
        ArrowDown: () => moveTo(widestChildOf(levels, selected)),
        ArrowLeft: () => moveTo(neighbourOf(levels, selected, -1)),
        ArrowRight: () => moveTo(neighbourOf(levels, selected, 1)),
        Enter: () => onZoom(selected.key),
        ' ': () => onOpen(selected),
        ...actionKeys(actions, selected),
      }
    : { ArrowUp: start, ArrowDown: start, ArrowLeft: start, ArrowRight: start };

  return (
    <>
      <div
        ref={scroller}
        class="flame"
        role="application"
        aria-label={props.label}
        aria-describedby="flame-status"
        tabIndex={0}
        onKeyDown={(event) => handleKey(event, { ...keymap, Escape: () => onZoom(undefined) })}
        onScroll={(event) => {
          const { scrollTop: top, clientHeight } = event.currentTarget;
          setScrollTop(top);
          props.onScrollTo?.((top + clientHeight) / BOX_HEIGHT);
          setHover(undefined);
        }}
      >
        <div style={{ height: `${levels.length * BOX_HEIGHT}px` }}>
          <canvas
            ref={canvas}
            class={hover && 'pointing'}
            onMouseMove={onMouseMove}
            onMouseLeave={() => setHover(undefined)}
            onClick={onClick}
          />
        </div>
      </div>
      <div class="flame-status">
        <span id="flame-status" class="spare" role="status">
          {selected ? statusOf(selected.name, describe(selected)) : HINT}
        </span>
        {selected && <RowActions actions={actions} row={selected} />}
        <IconButton
          icon="zoom-out"
          label="Reset Zoom (Escape)"
          disabled={zoom === undefined}
          onClick={() => onZoom(undefined)}
        />
      </div>
      {hover && <BoxTooltip at={hover.at} name={hover.box.name} {...describe(hover.box)} />}
    </>
  );
}

const HINT = <span class="muted">Click to zoom, or move with the arrow keys and press Enter.</span>;

function statusOf(name: string, { facts }: BoxDescription): ComponentChildren {
  return (
    <>
      <strong>{name}</strong> <span class="muted">{facts[0].join(' ')}</span>
    </>
  );
}

function scrollIntoView(scroller: HTMLElement, box: Box): void {
  const top = box.depth * BOX_HEIGHT;
  const leastScroll = top + BOX_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, leastScroll), top);
}

function BoxTooltip(props: BoxDescription & { at: Point; name: string }): VNode {
  return (
    <Tooltip at={props.at}>
      <strong>{props.name}</strong>
      <div class="muted">{props.place}</div>
      <Facts facts={props.facts} />
    </Tooltip>
  );
}
