/** Narrower than this, a box is about a pixel wide; zooming in brings it out. */
const MIN_WIDTH = 1 / 800;
const MAX_BOXES = 20_000;

export interface LaidOut<Node> {
  node: Node;
  depth: number;
  start: number;
  width: number;
}

export interface FlameShape<Node> {
  roots: Node[];
  /** From a root down to the node that fills the width. Empty to show everything. */
  zoomPath: Node[];
  rows?: number;
  childrenOf(node: Node): Node[];
  sizeOf(node: Node): number;
}

/** Row by row, so that the limit on boxes cuts off the deepest. */
export function layOutFlame<Node>(shape: FlameShape<Node>): LaidOut<Node>[] {
  const { roots, zoomPath, rows = Infinity } = shape;
  const top = zoomPath.length > 0 ? zoomPath.slice(-1) : roots;
  const fullSize = top.reduce((sum, node) => sum + shape.sizeOf(node), 0);
  const boxes = zoomPath.slice(0, -1).map((node, depth) => ({ node, depth, start: 0, width: 1 }));
  const place = (nodes: Node[], depth: number, from: number): void => {
    let start = from;
    for (const node of nodes) {
      const width = shape.sizeOf(node) / fullSize;
      if (width >= MIN_WIDTH) {
        boxes.push({ node, depth, start, width });
      }
      start += width;
    }
  };
  const callers = boxes.length;
  place(top, callers, 0);
  for (let next = callers; next < boxes.length && boxes.length < callers + MAX_BOXES; next++) {
    const { node, depth, start } = boxes[next];
    if (depth + 1 < rows) {
      place(shape.childrenOf(node), depth + 1, start);
    }
  }
  return boxes;
}
