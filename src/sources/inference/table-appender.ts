import { Column } from '../../model/column';
import { LineGap, NONE, Tier, UNKNOWN_POSITION } from '../../model/profile';
import type { FrameIndex, FunctionIndex, Profile, StackIndex } from '../../model/profile';

/** Adds rows to the frames and stacks of a finished profile, and leaves the profile as it is. */
export class TableAppender {
  private readonly frames = {
    function: new Column(Int32Array),
    line: new Column(Int32Array),
    column: new Column(Int32Array),
    tier: new Column(Uint8Array),
    lineGap: new Column(Uint8Array),
    endLine: new Column(Int32Array),
  };
  private readonly stacks = {
    frame: new Column(Int32Array),
    parent: new Column(Int32Array),
    inferredCaller: new Column(Int32Array, NONE),
  };
  private readonly lineStacks = new Map<string, StackIndex>();

  constructor(private readonly profile: Profile) {
    const { frames, stacks } = profile;
    this.frames.function.append(frames.function.slice());
    this.frames.line.append(frames.line.slice());
    this.frames.column.append(frames.column.slice());
    this.frames.tier.append(frames.tier.slice());
    this.frames.lineGap.append(frames.lineGap.slice());
    this.frames.endLine.append(frames.endLine?.slice() ?? new Int32Array());
    this.stacks.frame.append(stacks.frame.slice());
    this.stacks.parent.append(stacks.parent.slice());
    this.stacks.inferredCaller.append(stacks.inferredCaller?.slice() ?? new Int32Array());
  }

  copyFrame(frame: FrameIndex): FrameIndex {
    const { function: func, line, column, tier, lineGap } = this.profile.frames;
    return this.addFrame(func[frame], line[frame], column[frame], tier[frame], lineGap[frame]);
  }

  addStack(frame: FrameIndex, parent: StackIndex): StackIndex {
    this.stacks.parent.push(parent);
    return this.stacks.frame.push(frame);
  }

  /** A stack of one line alone, to be an inferred caller. Asking again gives the same. */
  lineStack(func: FunctionIndex, line: number, column: number = UNKNOWN_POSITION): StackIndex {
    const key = `${func}:${line}:${column}`;
    const stack =
      this.lineStacks.get(key) ?? this.addStack(this.addFrame(func, line, column), NONE);
    this.lineStacks.set(key, stack);
    return stack;
  }

  setInferredCaller(stack: StackIndex, caller: StackIndex): void {
    if (caller !== NONE) {
      this.stacks.inferredCaller.set(stack, caller);
    }
  }

  build(): Pick<Profile, 'frames' | 'stacks'> {
    const { frames, stacks } = this;
    const [frameCount, stackCount] = [frames.function.length, stacks.frame.length];
    return {
      frames: {
        length: frameCount,
        function: frames.function.toArray(),
        line: frames.line.toArray(),
        column: frames.column.toArray(),
        tier: frames.tier.toArray(),
        lineGap: frames.lineGap.toArray(),
        ...(frames.endLine.length > 0 && { endLine: frames.endLine.toArray(frameCount) }),
      },
      stacks: {
        length: stackCount,
        frame: stacks.frame.toArray(),
        parent: stacks.parent.toArray(),
        ...(stacks.inferredCaller.length > 0 && {
          inferredCaller: stacks.inferredCaller.toArray(stackCount),
        }),
      },
    };
  }

  private addFrame(
    func: FunctionIndex,
    line: number,
    column: number,
    tier: number = Tier.Unknown,
    lineGap: number = LineGap.None,
  ): FrameIndex {
    this.frames.line.push(line);
    this.frames.column.push(column);
    this.frames.tier.push(tier);
    this.frames.lineGap.push(lineGap);
    return this.frames.function.push(func);
  }
}
