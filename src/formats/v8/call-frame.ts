import { FunctionKind, NONE, UNKNOWN_POSITION } from '../../model/profile';
import type { FunctionIndex, ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';

/** A function as V8 names it. Its position is 0-based, and -1 where it has none. */
export interface CallFrame {
  functionName: string;
  scriptId: string;
  url: string;
  lineNumber: number;
  columnNumber: number;
}

/** Gives the script of a call frame that has one. `url` is empty for `eval` code. */
export type ScriptLookup = (scriptId: string, url: string) => ScriptIndex;

export const ROOT_NAME = '(root)';
export const PROGRAM_NAME = '(program)';
export const NO_SCRIPT_ID = '0';

const KIND_OF_NAME = new Map([
  ['(idle)', FunctionKind.Idle],
  [PROGRAM_NAME, FunctionKind.Program],
  ['(garbage collector)', FunctionKind.GarbageCollector],
]);

/** Older profilers wrote these in place of an empty name. */
const ANONYMOUS_NAMES = new Set(['(anonymous)', '(anonymous function)']);

const EXPORTED_TOP_LEVEL_NAME = '(top level)';

export function hasScript({ functionName, scriptId, url, lineNumber }: CallFrame): boolean {
  if (url !== '') {
    return true;
  }
  const isSpecial = functionName === ROOT_NAME || KIND_OF_NAME.has(functionName);
  return !isSpecial && (scriptId !== NO_SCRIPT_ID || lineNumber > 0);
}

/**
 * Gives `NONE` for the root, which the model leaves out. A script's top-level code comes out as
 * an anonymous function at line 1, column 1.
 */
export function addFunction(
  callFrame: CallFrame,
  builder: ProfileBuilder,
  scriptOf: ScriptLookup,
): FunctionIndex {
  const { functionName, scriptId, url, lineNumber, columnNumber } = callFrame;
  const name = ANONYMOUS_NAMES.has(functionName) ? '' : functionName;
  if (!hasScript(callFrame)) {
    const kind = KIND_OF_NAME.get(name) ?? FunctionKind.Native;
    return name === ROOT_NAME ? NONE : builder.functions.add({ name, kind });
  }
  const script = scriptOf(scriptId, url);
  if (url.startsWith('wasm://') || /\.wasm(\?|$)/.test(url)) {
    // WebAssembly has no lines: V8 gives a byte offset in their place.
    return builder.functions.add({ name, script, kind: FunctionKind.WebAssembly });
  }
  const line = oneBased(lineNumber);
  if (name === EXPORTED_TOP_LEVEL_NAME && line === 1) {
    return builder.functions.add({ name: '', script, line, column: 1 });
  }
  const column = line === UNKNOWN_POSITION ? UNKNOWN_POSITION : oneBased(columnNumber);
  return builder.functions.add({ name, script, line, column });
}

function oneBased(position: number): number {
  return Math.max(UNKNOWN_POSITION, (position + 1) | 0);
}
