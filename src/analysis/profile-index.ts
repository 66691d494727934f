import { CATEGORIES, categoryOfKind, originOfScript, type Origin } from '../model/categories';
import { PairIndex } from '../model/pair-index';
import {
  FunctionKind,
  NONE,
  UNKNOWN_POSITION,
  type FrameIndex,
  type FunctionIndex,
  type Profile,
  type ScriptIndex,
  type StackIndex,
  type ThreadIndex,
} from '../model/profile';
import { renumber } from '../model/renumber';
import { lazy, RecentResults } from './lazy';
import { StackOrder, type Grouping } from './stack-order';
import type { FunctionRef, SourcePlace } from './view-types';

/** Numbers the source lines that frames are on. */
export interface LineTable extends Grouping {
  script: Int32Array;
  line: Int32Array;
  ofFrame: Int32Array;
}

export const positionOrNull = (position: number): number | null =>
  position === UNKNOWN_POSITION ? null : position;

/** What is slow to work out and the same for every selection. */
export class ProfileIndex {
  readonly order = lazy(() => new StackOrder(this.profile.stacks));
  readonly lines = lazy(() => this.numberLines());
  /** Each function's place in `CATEGORIES`. */
  readonly categories = lazy(() =>
    new Int32Array(this.byFunction.size).map((_, func) =>
      CATEGORIES.indexOf(this.origin(func).category),
    ),
  );
  readonly byFunction: Grouping;
  private readonly origins: Origin[];
  private readonly facts: FunctionRef[];
  private readonly texts = new RecentResults<string[] | null>(64);

  constructor(readonly profile: Profile) {
    this.origins = profile.scripts.map(originOfScript);
    this.facts = new Array<FunctionRef>(profile.functions.length);
    this.byFunction = {
      size: profile.functions.length,
      ofStack: renumber(profile.stacks.frame, profile.frames.function),
    };
  }

  functionOf(stack: StackIndex): FunctionIndex {
    return this.byFunction.ofStack[stack];
  }

  kindOf(stack: StackIndex): FunctionKind {
    return this.profile.functions.kind[this.functionOf(stack)];
  }

  /** Gives each stack the group of its innermost function. */
  groupStacks(groupOf: (func: FunctionIndex) => number): Int32Array {
    const ofFunction = new Int32Array(this.byFunction.size).map((_, func) => groupOf(func));
    return renumber(this.byFunction.ofStack, ofFunction);
  }

  scriptOrigin(script: ScriptIndex): Origin {
    return this.origins[script];
  }

  origin(func: FunctionIndex): Origin {
    const { script, kind } = this.profile.functions;
    if (script[func] === NONE) {
      return { category: categoryOfKind(kind[func]), package: null };
    }
    return this.origins[script[func]];
  }

  fileOf(script: ScriptIndex): string {
    const { file, url } = this.profile.scripts[script];
    return file ?? url;
  }

  nameOf(func: FunctionIndex): string {
    const { name, kind, line, column } = this.profile.functions;
    if (name[func] !== '') {
      return name[func];
    }
    const functionKind: FunctionKind = kind[func];
    if (functionKind === FunctionKind.Native) {
      return '(unnamed native code)';
    }
    if (line[func] === 1 && column[func] === 1) {
      return '(top level)';
    }
    return line[func] === UNKNOWN_POSITION ? '(anonymous)' : `(anonymous, line ${line[func]})`;
  }

  place(script: ScriptIndex, line: number): SourcePlace {
    if (script === NONE) {
      return { script: null, file: null, line: null };
    }
    return { script, file: this.fileOf(script), line: positionOrNull(line) };
  }

  placeOfFrame(frame: FrameIndex): SourcePlace {
    const { frames, functions } = this.profile;
    return this.place(functions.script[frames.function[frame]], frames.line[frame]);
  }

  functionRef(func: FunctionIndex): FunctionRef {
    const { functions } = this.profile;
    const { script, file, line } = this.place(functions.script[func], functions.line[func]);
    const origin = this.origin(func);
    // Spreading the two would take most of a large table's time.
    return {
      functionId: func,
      name: this.nameOf(func),
      script,
      file,
      line,
      category: origin.category,
      package: origin.package,
    };
  }

  /** Kept, as a filter asks for each line of the function. */
  factsOf(func: FunctionIndex): Readonly<FunctionRef> {
    return (this.facts[func] ??= this.functionRef(func));
  }

  /** Says which process only if there is more than one. */
  threadLabel(thread: ThreadIndex): string {
    const { threads } = this.profile;
    const { name, process, pid } = threads[thread];
    if (threads.every((other) => other.pid === pid && other.process === process)) {
      return name;
    }
    const owner = [process, pid === undefined ? undefined : `[${pid}]`].filter(Boolean);
    return owner.length > 0 ? `${owner.join(' ')} ${name}` : name;
  }

  textLines(script: ScriptIndex): string[] | null {
    const { text } = this.profile.scripts[script];
    return this.texts.get(script, () => text?.split(/\r\n|\r|\n/) ?? null);
  }

  private numberLines(): LineTable {
    const { frames, functions, stacks } = this.profile;
    const pairs = new PairIndex();
    const ofFrame = new Int32Array(frames.length).fill(NONE);
    for (let frame = 0; frame < frames.length; frame++) {
      const script = functions.script[frames.function[frame]];
      if (script !== NONE && frames.line[frame] !== UNKNOWN_POSITION) {
        ofFrame[frame] = pairs.indexOf(script, frames.line[frame]);
      }
    }
    return {
      size: pairs.length,
      ofStack: renumber(stacks.frame, ofFrame),
      script: pairs.first.toArray(),
      line: pairs.second.toArray(),
      ofFrame,
    };
  }
}
