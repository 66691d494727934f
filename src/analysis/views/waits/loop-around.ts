import type { ProfileIndex } from '../../indexes/profile-index';

/** A `counted` loop goes over a list or a range, and a `conditional` one ends on some condition. */
export type LoopKind = 'for await' | 'endless' | 'conditional' | 'counted';

const FOR_AWAIT = /\bfor\s+await\s*\(/;
const ENDLESS_LOOP = /\bwhile\s*\(\s*(true|1)\s*\)|\bfor\s*\([^;]*;\s*;/;
const CONDITIONAL_LOOP = /\bwhile\s*\(|\bdo\s*\{/;
const COUNTED_LOOP = /\bfor\s*\(/;
const MOST_LINES_UP = 300;

/**
 * The innermost loop around a row of the table of lines, going by indentation. A miss in oddly
 * laid out code changes no measured figure, only whether a line counts as waiting by design.
 */
export function loopAround(index: ProfileIndex, row: number): LoopKind | undefined {
  const { script, line } = index.lines();
  const lines = index.textLines(script[row]) ?? [];
  const first = Math.max(0, line[row] - MOST_LINES_UP);
  let depth = Infinity;
  for (const text of lines.slice(first, line[row]).reverse()) {
    const indentation = text.search(/\S/);
    if (indentation >= 0 && indentation < depth) {
      const kind = kindOf(text, depth === Infinity);
      if (kind) {
        return kind;
      }
      depth = indentation;
    }
  }
  return undefined;
}

/** The head of a `for await` waits for the next item. Its body is work, done once for each. */
function kindOf(text: string, isSameLine: boolean): LoopKind | undefined {
  if (FOR_AWAIT.test(text)) {
    return isSameLine ? 'for await' : 'counted';
  }
  if (ENDLESS_LOOP.test(text)) {
    return 'endless';
  }
  if (CONDITIONAL_LOOP.test(text)) {
    return 'conditional';
  }
  return COUNTED_LOOP.test(text) ? 'counted' : undefined;
}
