/**
 * Node 20's TurboFan gives no position to the call that an allocation makes. Such calls lie after
 * the function's main code, among its other rare paths and in the order of the source, so the table
 * answers with whichever rare path came before: the check of a loop, or a `%` on an earlier line.
 * All that is known is that the allocation lies between that entry and the next.
 */
import { Tier } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { TextLines } from '../../../model/text-lines';
import type { FunctionCode } from '../code/compiled-code';
import type { CodeTracker } from '../code/code-tracker';
import { findCall, type Call } from '../ticks/tick-stacks';

const ONE_LINE_LOOP = /^(?:for|while)\s*\((.*[;}])\s*(?:\/\/.*)?$/;
const CALL = /[\w$\])]\s*\(/;

/** The builtins that only pass a call on to V8's runtime. */
const STUB = /^(CEntry|Allocate)/;

/** The innermost call, if TurboFan's code made it to the runtime with no working builtin between. */
export function directCallOfTurboFan({ codes }: CodeTracker, callers: number[]): Call | undefined {
  const innermost = callers.find((address) => {
    const code = codes.find(address)?.code;
    return code !== undefined && (code.kind === 'function' || !STUB.test(code.name));
  });
  const call = innermost === undefined ? undefined : findCall(codes, innermost);
  return call?.code.tier === Tier.TurboFan ? call : undefined;
}

/**
 * Whether the table's line is right all the same. It is where both entries are loops of one line,
 * one right after the other, and the first calls nothing that could have been inlined.
 */
export function isPinnedToLine(
  code: FunctionCode,
  offset: number,
  builder: ProfileBuilder,
): boolean {
  const { frames, functions, scripts } = builder;
  const { text = '' } = scripts[functions.script.get(code.func.index)] ?? {};
  const [own, ...inlined] = code.framesAt(offset);
  const line = frames.line.get(own);
  const next = code
    .ranges()
    .filter((range) => range.offset > offset)
    .map((range) => frames.line.get(code.framesAt(range.offset)[0]))
    .find((other) => other !== line);
  if (inlined.length > 0 || next !== line + 1) {
    return false;
  }
  const lines = new TextLines(text);
  const textOf = (at: number): string =>
    text.slice(lines.offsetOf(at, 1), lines.offsetOf(at + 1, 1)).trim();
  const loop = loopOn(textOf(line));
  return loop !== undefined && !CALL.test(loop) && loopOn(textOf(next)) !== undefined;
}

/** What follows the opening bracket of a loop that ends on its line. */
function loopOn(line: string): string | undefined {
  const isClosed = line.split('{').length === line.split('}').length;
  return isClosed ? ONE_LINE_LOOP.exec(line)?.[1] : undefined;
}
