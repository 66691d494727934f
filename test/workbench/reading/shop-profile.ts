// A small program and profiles of it whose every figure is known.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const MARKUP = '=1+1 <b>a</b> [x](y) $(flame) <img src=x onerror=alert(1)>';

const SOURCE = `function parse(text) {
  const words = text.split(' ');
  return words.map(Number);
}

function price(items) {
  let sum = 0;
  for (const item of items) sum += item ** 2;
  return sum;
}

function checkout(text) {
  const items = parse(text);
  return price(items);
}

function main() {
  checkout('1 2 3');
}
`;

type Phase = [stack: string[], milliseconds: number, line?: number];

/** One after the other, with a sample every millisecond. By default they last a second in all. */
const phases = (parseMs: number, priceMs: number): Phase[] => [
  [['main', 'checkout', 'parse'], parseMs, 2],
  [['main', 'checkout', 'parse'], 100, 3],
  [['main', 'checkout', 'parse', 'pad'], 50, 1],
  [['(garbage collector)'], 100],
  [['main', 'checkout', 'price', 'format'], 40, 1],
  [['main', MARKUP], 8, 1],
  [['main', 'tiny'], 2, 1],
  [['main', 'checkout', 'price'], priceMs, 8],
];

export function writeShopProfile(folder: string, name: string, parseMs = 200, priceMs = 500) {
  writeFileSync(join(folder, 'shop.js'), SOURCE);
  const urlOf = (path: string) => pathToFileURL(join(folder, path)).href;
  const places: Record<string, [url: string, line: number]> = {
    parse: [urlOf('shop.js'), 1],
    price: [urlOf('shop.js'), 6],
    checkout: [urlOf('shop.js'), 12],
    main: [urlOf('shop.js'), 17],
    pad: [urlOf('node_modules/pad/index.js'), 1],
    format: ['node:util', 1],
    tiny: [urlOf('tiny.js'), 1],
    [MARKUP]: [urlOf('markup.js'), 1],
  };

  const nodes = new Map<string, ReturnType<typeof newNode>>();
  function newNode(functionName: string, id: number) {
    const [url, line] = places[functionName] ?? ['', 0];
    return {
      id,
      callFrame: { functionName, url, scriptId: '0', lineNumber: line - 1, columnNumber: 0 },
      children: [] as number[],
      positionTicks: [] as { line: number; ticks: number }[],
    };
  }
  function nodeOf(stack: string[]) {
    let node = nodes.get(stack.join('\n'));
    if (!node) {
      const parent = stack.length > 0 ? nodeOf(stack.slice(0, -1)) : undefined;
      node = newNode(stack.at(-1) ?? '(root)', nodes.size + 1);
      parent?.children.push(node.id);
      nodes.set(stack.join('\n'), node);
    }
    return node;
  }

  const samples = phases(parseMs, priceMs).flatMap(([stack, ticks, line]) => {
    const node = nodeOf(stack);
    node.positionTicks.push(...(line ? [{ line, ticks }] : []));
    return new Array(ticks).fill(node.id);
  });
  const profile = {
    nodes: [...nodes.values()],
    startTime: 0,
    endTime: 1000 * samples.length,
    samples,
    timeDeltas: samples.map((_, index) => (index === 0 ? 0 : 1000)),
  };
  writeFileSync(join(folder, name), JSON.stringify(profile));
  return join(folder, name);
}
