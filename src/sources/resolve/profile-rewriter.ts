import { FunctionTableBuilder, StackTableBuilder } from '../../model/code-tables';
import { Column } from '../../model/column';
import { mapTracks } from '../../model/measurements';
import { NONE } from '../../model/profile';
import type { FrameIndex, FunctionIndex, Profile } from '../../model/profile';
import { renumber } from '../../model/renumber';
import type { ShownScripts } from './shown-scripts';
import type { ShownFunction } from './shown-functions';
import type { ShownPlace } from './shown-places';
import type { Outlines, SourceFile } from '../texts/source-file';

/**
 * Builds the resolved profile. Every frame keeps its row, so stacks, samples, deoptimisations and
 * machine code are shared with the input, unless a frame has gained callers.
 */
export class ProfileRewriter {
  /** By row of the resolved profile. */
  readonly shownFunctions: ShownFunction[] = [];
  private readonly functions = new FunctionTableBuilder();
  private readonly functionIndexes = new Map<ShownFunction, FunctionIndex>();
  private readonly frames = {
    function: new Column(Int32Array),
    line: new Column(Int32Array),
    column: new Column(Int32Array),
    tier: new Column(Uint8Array),
    lineGap: new Column(Uint8Array),
    endLine: new Column(Int32Array),
  };
  private readonly addedCallers = new Map<FrameIndex, FrameIndex[]>();
  private frameCount: number;

  constructor(
    private readonly profile: Profile,
    private readonly scripts: ShownScripts,
    private readonly outlines: Outlines,
  ) {
    this.frameCount = profile.frames.length;
  }

  addFunction(shown: ShownFunction): FunctionIndex {
    const known = this.functionIndexes.get(shown);
    if (known !== undefined) {
      return known;
    }
    const { name, scope, kind, column, file } = shown;
    const index = this.functions.add({
      name,
      scope,
      kind,
      column,
      script: file ? this.scripts.indexOf(file) : NONE,
      line: this.inEditor(shown.line, file),
      endLine: this.inEditor(shown.endLine, file),
    });
    this.functionIndexes.set(shown, index);
    this.shownFunctions[index] ??= shown;
    return index;
  }

  /** `places` are outermost first. */
  replaceFrame(frame: FrameIndex, places: ShownPlace[]): void {
    const tier = this.profile.frames.tier[frame];
    const innermost = places.length - 1;
    if (innermost > 0) {
      const callers = places.slice(0, innermost).map((place) => {
        this.setFrame(this.frameCount, place, tier);
        return this.frameCount++;
      });
      this.addedCallers.set(frame, callers);
    }
    this.setFrame(frame, places[innermost], tier);
  }

  private setFrame(
    row: FrameIndex,
    { func, line, endLine = line, column, lineGap }: ShownPlace,
    tier: number,
  ): void {
    this.frames.function.set(row, this.addFunction(func));
    this.frames.line.set(row, this.inEditor(line, func.file));
    this.frames.column.set(row, column);
    this.frames.tier.set(row, tier);
    this.frames.lineGap.set(row, lineGap);
    if (endLine > line) {
      this.frames.endLine.set(row, this.inEditor(endLine, func.file));
    }
  }

  /** `newFunctions` gives the new row of each function of the input. */
  build(newFunctions: Int32Array): Profile {
    const { profile, frames } = this;
    const { stacks, newStacks } = this.insertCallers();
    const measurements = mapTracks(profile, ({ samples }) => ({
      samples: {
        ...samples,
        stack: newStacks ? renumber(samples.stack, newStacks) : samples.stack,
        entryPoint: samples.entryPoint && renumber(samples.entryPoint, newFunctions),
      },
    }));
    return {
      ...profile,
      scripts: this.scripts.scripts,
      functions: this.functions.toTable(),
      frames: {
        length: this.frameCount,
        function: frames.function.toArray(),
        line: frames.line.toArray(),
        column: frames.column.toArray(),
        tier: frames.tier.toArray(),
        lineGap: frames.lineGap.toArray(),
        ...(frames.endLine.length > 0 && { endLine: frames.endLine.toArray(this.frameCount) }),
      },
      stacks,
      measurements,
      codes: profile.codes.map((code) => ({
        ...code,
        function: newFunctions[code.function] ?? NONE,
      })),
    };
  }

  private insertCallers(): Pick<Profile, 'stacks'> & { newStacks?: Int32Array } {
    const { stacks } = this.profile;
    if (this.addedCallers.size === 0) {
      return { stacks };
    }
    const builder = new StackTableBuilder();
    const newStacks = new Int32Array(stacks.length);
    for (let stack = 0; stack < stacks.length; stack++) {
      let parent = stacks.parent[stack] === NONE ? NONE : newStacks[stacks.parent[stack]];
      for (const caller of this.addedCallers.get(stacks.frame[stack]) ?? []) {
        parent = builder.addDistinct(caller, parent);
      }
      newStacks[stack] = builder.addDistinct(stacks.frame[stack], parent);
    }
    const table = builder.toTable();
    if (stacks.inferredCaller) {
      const inferredCaller = new Int32Array(table.length).fill(NONE);
      renumber(stacks.inferredCaller, newStacks).forEach((caller, stack) => {
        inferredCaller[newStacks[stack]] = caller;
      });
      table.inferredCaller = inferredCaller;
    }
    return { stacks: table, newStacks };
  }

  private inEditor(line = 0, file?: SourceFile): number {
    return (line > 0 && file && this.outlines.linesOf(file)?.inEditor(line)) || line;
  }
}
