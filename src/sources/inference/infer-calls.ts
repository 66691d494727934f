/**
 * The inspector records a line for the innermost frame only. When an own function has called a
 * library, the calling line can often be read from the source: if `validate` was seen to call zod,
 * and only its line 4 has a call that can lead there, then line 4 made the call.
 */
import { ownerOfScript } from '../../model/categories';
import { allTracks } from '../../model/measurements';
import { PairIndex } from '../../model/pair-index';
import { FunctionKind, LineGap, NONE, UNKNOWN_POSITION } from '../../model/profile';
import type { FunctionIndex, Profile, StackIndex } from '../../model/profile';
import { LONGEST_WRITTEN_LINE } from '../../model/text-lines';
import type { CodeFunction } from '../syntax/code-function';
import type { Outline } from '../syntax/outline';
import { TableAppender } from './table-appender';
import { traitsOf } from '../resolve/track-traits';
import { CallMatcher, NATIVE, NODE, type Callee } from './call-matching';

export interface FunctionText {
  text: string;
  outline: Outline;
  code: CodeFunction;
}

/** Gives the text of a function of the resolved profile, if it is the text that ran. */
export type TextOf = (func: FunctionIndex) => FunctionText | undefined;

/** A generator runs where it is iterated, which need not be where it was called. */
const GENERATOR_HEADER = /^(static\s+)?(async\s*)?(function\s*)?\*/;

export function withInferredCalls(profile: Profile, textOf: TextOf): Profile {
  const { frames, stacks } = profile;
  const finder = new LineFinder(profile, textOf);
  let tables: TableAppender | undefined;
  for (const stack of finder.callsWithoutLine) {
    const caller = frames.function[stacks.frame[stacks.parent[stack]]];
    const line = finder.lineOf(caller, frames.function[stacks.frame[stack]]);
    if (line !== undefined) {
      tables ??= new TableAppender(profile);
      tables.setInferredCaller(stack, tables.lineStack(caller, line));
    }
  }
  return tables ? { ...profile, ...tables.build() } : profile;
}

class LineFinder {
  /** The stacks in which own code without a line has called other code. */
  readonly callsWithoutLine: StackIndex[] = [];
  private readonly isOwn: boolean[];
  /** What each own function was seen to call. */
  private readonly seenCallees = new Map<FunctionIndex, Set<FunctionIndex>>();
  private readonly matchers = new Map<CodeFunction, CallMatcher>();
  private readonly pairs = new PairIndex();
  private readonly lines: (number | undefined)[] = [];
  /** Maglev leaves no trace of the calls that it inlined, up to Node 25. */
  private readonly mayLackFrames: boolean;

  constructor(
    private readonly profile: Profile,
    private readonly textOf: TextOf,
  ) {
    const { scripts, functions } = profile;
    const ownScripts = scripts.map((script) => ownerOfScript(script).category === 'own');
    this.isOwn = Array.from(functions.script, (script) => script !== NONE && ownScripts[script]);
    this.mayLackFrames = allTracks(profile).some(
      (track) => traitsOf(profile, track).hasBlindMaglev !== false,
    );
    this.findCalls();
  }

  lineOf(caller: FunctionIndex, callee: FunctionIndex): number | undefined {
    const pair = this.pairs.indexOf(caller, callee);
    if (pair === this.lines.length) {
      this.lines.push(this.findLine(caller, callee));
    }
    return this.lines[pair];
  }

  private findCalls(): void {
    const { frames, stacks } = this.profile;
    for (let stack = 0; stack < stacks.length; stack++) {
      const callerFrame = stacks.parent[stack] === NONE ? NONE : stacks.frame[stacks.parent[stack]];
      const caller = callerFrame === NONE ? NONE : frames.function[callerFrame];
      if (caller === NONE || !this.isOwn[caller]) {
        continue;
      }
      const callee = frames.function[stacks.frame[stack]];
      this.seenCallees.set(caller, (this.seenCallees.get(caller) ?? new Set<number>()).add(callee));
      const gap: LineGap = frames.lineGap[callerFrame];
      const hasNoLine = frames.line[callerFrame] === UNKNOWN_POSITION && gap === LineGap.None;
      if (hasNoLine && !this.isOwn[callee]) {
        this.callsWithoutLine.push(stack);
      }
    }
  }

  private findLine(caller: FunctionIndex, func: FunctionIndex): number | undefined {
    const text = this.textOf(caller);
    const callee = this.describe(func);
    if (
      !text ||
      !callee ||
      (this.mayLackFrames && this.mayHaveComeThroughOwn(caller, text, func, callee))
    ) {
      return undefined;
    }
    const { lines } = text.outline;
    const { start, end } = text.code;
    const isOneLine = lines.positionOf(start).line === lines.positionOf(end - 1).line;
    const isGenerator = this.isGenerator(func);
    const calls = isGenerator ? [] : this.matcherOf(text).candidatesFor(callee);
    const offsets =
      calls.length === 0 && isOneLine && !this.mayLackFrames
        ? [start]
        : calls.map(({ offset }) => offset);
    const [line, ...others] = new Set(offsets.map((offset) => lines.positionOf(offset).line));
    if (offsets.length === 0 || others.length > 0) {
      return undefined;
    }
    const span = lines.spanOf(line);
    return span.end - span.start > LONGEST_WRITTEN_LINE ? undefined : lines.inEditor(line);
  }

  /** Whether an own function that may have been inlined into the caller makes the same call. */
  private mayHaveComeThroughOwn(
    caller: FunctionIndex,
    text: FunctionText,
    func: FunctionIndex,
    callee: Callee,
  ): boolean {
    const seen = [...(this.seenCallees.get(caller) ?? [])].filter(
      (other) => this.isOwn[other] && other !== caller,
    );
    if (seen.some((other) => this.seenCallees.get(other)?.has(func))) {
      return true;
    }
    const named = this.matcherOf(text)
      .namedFunctions()
      .filter((code) => code !== text.code);
    const texts = [
      ...seen.flatMap((other) => this.textOf(other) ?? []),
      ...named.map((code) => ({ ...text, code })),
    ];
    return texts.some((other) => this.matcherOf(other).names(callee));
  }

  private isGenerator(func: FunctionIndex): boolean {
    const found = this.textOf(func);
    return GENERATOR_HEADER.test(found?.text.slice(found.code.start, found.code.bodyStart) ?? '');
  }

  private matcherOf({ outline, code }: FunctionText): CallMatcher {
    const matcher = this.matchers.get(code) ?? new CallMatcher(outline, code);
    this.matchers.set(code, matcher);
    return matcher;
  }

  /** `undefined` for what is no call, such as garbage collection. */
  private describe(func: FunctionIndex): Callee | undefined {
    const { functions, scripts } = this.profile;
    const name = functions.name[func];
    const kind: FunctionKind = functions.kind[func];
    if (functions.script[func] === NONE) {
      return kind === FunctionKind.Native ? { name, provider: NATIVE } : undefined;
    }
    const origin = ownerOfScript(scripts[functions.script[func]]);
    return { name, provider: origin.category === 'node' ? NODE : (origin.package ?? undefined) };
  }
}
