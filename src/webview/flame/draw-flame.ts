import type { Surface } from '../canvas/use-canvas';
import { BOX_HEIGHT, type Box } from './flame-layout';

const TEXT_PADDING = 4;
const NARROWEST_LABELLED = 24;

/** Colours are the names of CSS variables. */
export interface BoxStyle {
  fill: string;
  text: string;
  label: string;
  /** From 0 to 1: how much of the fill shows. */
  strength?: number;
}

interface Scene<Item extends Box> {
  levels: Item[][];
  scrollTop: number;
  selected: Item | undefined;
  hovered: Item | undefined;
  styleOf: (box: Item) => BoxStyle;
}

type Rectangle = [x: number, y: number, width: number, height: number];

/** Draws only the levels on screen, so a stack of any depth costs the same. */
export function drawFlame<Item extends Box>(surface: Surface, scene: Scene<Item>): void {
  const { context, colour } = surface;
  const { levels, scrollTop, selected, hovered } = scene;
  const rectangleOf = (box: Box): Rectangle => {
    const left = Math.round(box.start * surface.width);
    const width = Math.round((box.start + box.width) * surface.width) - left;
    // A gap parts neighbours, unless it would leave nothing of them.
    return [
      left,
      box.depth * BOX_HEIGHT - scrollTop,
      width > 2 ? width - 1 : width,
      BOX_HEIGHT - 1,
    ];
  };

  const firstDepth = Math.floor(scrollTop / BOX_HEIGHT);
  const lastDepth = Math.floor((scrollTop + surface.height) / BOX_HEIGHT);
  for (const box of levels.slice(firstDepth, lastDepth + 1).flat()) {
    drawBox(surface, rectangleOf(box), scene.styleOf(box));
  }

  context.strokeStyle = colour('--text');
  for (const box of [hovered, selected]) {
    if (box) {
      const [x, y, width, height] = rectangleOf(box);
      const inset = box === selected ? 1 : 0.5;
      context.lineWidth = 2 * inset;
      context.strokeRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
    }
  }
}

function drawBox({ context, colour }: Surface, rectangle: Rectangle, style: BoxStyle): void {
  const [x, y, width, height] = rectangle;
  context.globalAlpha = style.strength ?? 1;
  context.fillStyle = colour(style.fill);
  context.fillRect(...rectangle);
  context.globalAlpha = 1;
  if (width >= NARROWEST_LABELLED) {
    const label = shortened(context, style.label, width - 2 * TEXT_PADDING);
    context.fillStyle = colour(style.text);
    context.fillText(label, x + TEXT_PADDING, y + height / 2 + 1);
  }
}

function shortened(context: CanvasRenderingContext2D, text: string, room: number): string {
  const fullWidth = context.measureText(text).width;
  if (fullWidth <= room) {
    return text;
  }
  let length = Math.floor((text.length * room) / fullWidth);
  while (length > 0 && context.measureText(`${text.slice(0, length)}…`).width > room) {
    length--;
  }
  return length > 0 ? `${text.slice(0, length)}…` : '';
}
