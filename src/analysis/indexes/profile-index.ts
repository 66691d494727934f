import { CATEGORIES, categoryOfKind, ownerOfScript, type CodeOwner } from '../../model/categories';
import { allMetrics } from '../../model/measurements';
import { PairIndex } from '../../model/pair-index';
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
} from '../../model/profile';
import { renumber } from '../../model/renumber';
import { findCharges } from '../views/cost/charges';
import { findVersions } from './file-versions';
import { lazy, RecentResults } from '../lazy';
import { StackOrder, type Grouping } from './stack-order';
import type { FunctionRef, SourcePlace } from '../view-types';

/** Numbers the source lines that frames are on. */
export interface LineTable extends Grouping {
  script: Int32Array;
  line: Int32Array;
  /** Past `line` if, for some frame there, only the statement is known. */
  endLine: Int32Array;
  ofFrame: Int32Array;
}

const RECENT_SELECTIONS = 4;

export const positionOrNull = (position: number): number | null =>
  position === UNKNOWN_POSITION ? null : position;

/** What is slow to work out and the same for every selection. */
export class ProfileIndex {
  readonly order = lazy(() => new StackOrder(this.profile.stacks));
  readonly lines = lazy(() => this.numberLines());
  readonly charges = lazy(() => findCharges(this));
  readonly versions = lazy(() => findVersions(this));
  /** Each function's place in `CATEGORIES`. */
  readonly categories = lazy(() =>
    new Int32Array(this.byFunction.size).map((_, func) =>
      CATEGORIES.indexOf(this.functionOwner(func).category),
    ),
  );
  readonly byFunction: Grouping;
  /** How many selections' sums to keep. A hover looks at the same samples in every metric. */
  readonly keptSelections: number;
  private readonly scriptOwners: CodeOwner[];
  private readonly facts: FunctionRef[];
  private readonly texts = new RecentResults<string[] | null>(64);

  constructor(readonly profile: Profile) {
    this.keptSelections = RECENT_SELECTIONS + allMetrics(profile).length - 1;
    this.scriptOwners = profile.scripts.map(ownerOfScript);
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

  scriptOwner(script: ScriptIndex): CodeOwner {
    return this.scriptOwners[script];
  }

  functionOwner(func: FunctionIndex): CodeOwner {
    const { script, kind } = this.profile.functions;
    if (script[func] === NONE) {
      return { category: categoryOfKind(kind[func]), package: null };
    }
    return this.scriptOwners[script[func]];
  }

  fileOf(script: ScriptIndex): string {
    const { file, url } = this.profile.scripts[script];
    return file ?? url;
  }

  baseNameOf(script: ScriptIndex): string {
    return this.fileOf(script).replace(/^.*[\\/]/, '');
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
    const owner = this.functionOwner(func);
    // The fields are copied by name: `...` for each row would take most of a large table's time.
    return {
      functionId: func,
      name: this.nameOf(func),
      script,
      file,
      line,
      category: owner.category,
      package: owner.package,
    };
  }

  /** A cached `functionRef`: a filter asks for it once for each line of the function. */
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
    const endLine = pairs.second.toArray().slice();
    frames.endLine?.forEach((last, frame) => {
      if (ofFrame[frame] !== NONE) {
        endLine[ofFrame[frame]] = Math.max(endLine[ofFrame[frame]], last);
      }
    });
    return {
      size: pairs.length,
      endLine,
      ofStack: renumber(stacks.frame, ofFrame),
      script: pairs.first.toArray(),
      line: pairs.second.toArray(),
      ofFrame,
    };
  }
}
