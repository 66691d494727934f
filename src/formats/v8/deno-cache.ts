import { originalPositionFor, allGeneratedPositionsFor, TraceMap } from '@jridgewell/trace-mapping';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { magicComment } from '../../model/magic-comment';
import type { CallFrame } from './call-frame';

export interface CompiledCode {
  /** With its source map, which holds the original. */
  text: string;
  /** The call frame as V8 gave it to Deno. Nothing if this code cannot be the one that ran. */
  moveBack(callFrame: CallFrame): CallFrame | undefined;
}

/** What Deno last made of a local file, if that is in its cache on this machine. */
export async function readCompiledCode(url: string): Promise<CompiledCode | undefined> {
  try {
    // The cache has a drive as a folder: `C:\app\a.ts` is `gen\file\C\app\a.ts.js`.
    const path = fileURLToPath(url).replace(/^([a-z]):/i, '$1');
    const text = await readFile(join(denoFolder(), 'gen', 'file', `${path}.js`), 'utf8');
    const [, base64] = magicComment(text, 'sourceMappingURL')?.split(';base64,') ?? [];
    const map = new TraceMap(Buffer.from(base64, 'base64').toString());
    const firstMapped = originalPositionFor(map, { line: 1, column: 0 });
    const topLevel = { line: firstMapped.line ?? 1, column: firstMapped.column ?? 0 };
    return { text, moveBack: (callFrame) => moveBack(callFrame, map, topLevel) };
  } catch {
    return undefined;
  }
}

function denoFolder(): string {
  const { DENO_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const cachesOfPlatform: Record<string, string | undefined> = {
    darwin: join(homedir(), 'Library', 'Caches'),
    win32: LOCALAPPDATA,
  };
  const caches = XDG_CACHE_HOME || cachesOfPlatform[process.platform] || join(homedir(), '.cache');
  return DENO_DIR || join(caches, 'deno');
}

interface MapPosition {
  /** From 1. */
  line: number;
  /** From 0. */
  column: number;
}

function moveBack(
  callFrame: CallFrame,
  map: TraceMap,
  topLevel: MapPosition,
): CallFrame | undefined {
  const original = { line: callFrame.lineNumber + 1, column: callFrame.columnNumber };
  const isOriginal = ({ line, column }: { line: number | null; column: number | null }): boolean =>
    line === original.line && column === original.column;
  if (callFrame.functionName === '' && isOriginal(topLevel)) {
    return { ...callFrame, lineNumber: 0, columnNumber: 0 };
  }
  if (original.line < 1 || original.column < 0) {
    return undefined;
  }
  // Deno took the position from a mapping, so the map that it used has one exactly there. If
  // several generated positions map to it, the first is the function's definition and the others
  // are uses.
  const found = allGeneratedPositionsFor(map, { source: map.sources[0] ?? '', ...original })
    .filter((position): position is MapPosition => position.line !== null)
    .find((position) => isOriginal(originalPositionFor(map, position)));
  return found && { ...callFrame, lineNumber: found.line - 1, columnNumber: found.column };
}
