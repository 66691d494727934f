import { countWhile } from '../../../model/count-while';
import { LineGap, Tier, type FrameIndex, type MachineCode } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { LoggedFunction } from './logged-function';
import {
  NOT_INLINED,
  parsePositionTable,
  type PositionTable,
  type SourcePosition,
} from './position-table';

export type CompiledCode = FunctionCode | EngineCode;

/** Code that V8 brings or makes for itself. It has no source, and so no frames. */
export interface EngineCode {
  kind: 'builtin' | 'bytecode-handler' | 'regexp';
  name: string;
  size: number;
}

/** What a `code-source-info` record says, still unparsed, since most code is never sampled. */
export interface SourceInfo {
  positions: string;
  calls: string;
  inlinedFunctions: (LoggedFunction | undefined)[];
}

/** One compiled version of a JavaScript or WebAssembly function: bytecode or machine code. */
export class FunctionCode {
  readonly kind = 'function';
  sourceInfo: SourceInfo | undefined;
  private parsed: PositionTable | undefined;
  /**
   * Cached frames, by row of the position table plus one. Index 0 is the code before the first row.
   */
  private readonly stacks: (FrameIndex[] | undefined)[] = [];
  private outOfLine: FrameIndex[] | undefined;

  constructor(
    private readonly builder: ProfileBuilder,
    readonly func: LoggedFunction,
    readonly tier: Tier,
    readonly size: number,
  ) {}

  get isBytecode(): boolean {
    return this.tier === Tier.Ignition;
  }

  /**
   * The frames at a byte offset, outermost first: this function, then those inlined into it.
   * A return address is already past its call, so ask for the byte before it.
   */
  framesAt(offset: number): readonly FrameIndex[] {
    // Unlike TurboFan's, Maglev's out-of-line code also allocates and makes calls.
    if (this.tier === Tier.Maglev && this.mayBeOutOfLine(offset)) {
      return this.outOfLineFrames;
    }
    const { codeOffsets, positions } = this.table;
    const row = countWhile(codeOffsets, (at) => at <= offset) - 1;
    return (this.stacks[row + 1] ??= row < 0 ? [this.entryFrame()] : this.framesOf(positions[row]));
  }

  /** As `framesAt`, for the instruction that was running. */
  framesRunningAt(offset: number): readonly FrameIndex[] {
    return this.mayBeOutOfLine(offset) ? this.outOfLineFrames : this.framesAt(offset);
  }

  /**
   * An optimising compiler puts side paths after the rest of the code, such as the write barrier
   * that tells the garbage collector of a store. They get no rows in the position table, so they
   * would all seem to belong to its last row, whichever line they serve.
   */
  mayBeOutOfLine(offset: number): boolean {
    const isOptimised = this.tier === Tier.Maglev || this.tier === Tier.TurboFan;
    return isOptimised && offset >= (this.table.codeOffsets.at(-1) ?? Infinity);
  }

  get outOfLineFrames(): readonly FrameIndex[] {
    return (this.outOfLine ??= [this.frameWithoutLine(LineGap.OutOfLineCode)]);
  }

  /** The innermost frame of each stretch of the code. */
  ranges(): MachineCode['ranges'] {
    const ranges: MachineCode['ranges'] = [];
    for (const offset of [0, ...this.table.codeOffsets]) {
      const frames = this.framesRunningAt(offset);
      const frame = frames[frames.length - 1];
      if (frame !== ranges.at(-1)?.frame) {
        ranges.push({ offset, frame });
      }
    }
    return ranges;
  }

  /** The frame of this function when nothing is known of where in it the program was. */
  frameWithoutLine(lineGap: LineGap = LineGap.None): FrameIndex {
    return this.builder.frames.add(this.func.index, { tier: this.tier, lineGap });
  }

  /** The innermost frame of a position, if the log has what it takes to give it a line. */
  exactFrame({ offset, inlining }: SourcePosition): FrameIndex | undefined {
    const func = this.functionOf(inlining);
    const position = func?.script?.positionAt(offset);
    return (
      func && position && this.builder.frames.add(func.index, { ...position, tier: this.tier })
    );
  }

  private get table(): PositionTable {
    const info = this.sourceInfo;
    return (this.parsed ??= parsePositionTable(info?.positions ?? '', info?.calls ?? ''));
  }

  /** The code before the first position sets up the call, which belongs to the function's head. */
  private entryFrame(): FrameIndex {
    if (this.table.positions.length === 0) {
      return this.frameWithoutLine(this.func.script ? LineGap.NoPositionTable : LineGap.None);
    }
    const head = { offset: this.func.startOffset, inlining: NOT_INLINED };
    return this.exactFrame(head) ?? this.frameWithoutLine();
  }

  private framesOf(innermost: SourcePosition): FrameIndex[] {
    const { calls } = this.table;
    const frames: FrameIndex[] = [];
    let position: SourcePosition | undefined = innermost;
    // The limit on the length stops the loop if a damaged table has a cycle.
    while (position && frames.length <= calls.length) {
      const func = this.functionOf(position.inlining);
      if (!func) {
        break;
      }
      frames.push(
        this.exactFrame(position) ?? this.builder.frames.add(func.index, { tier: this.tier }),
      );
      if (position.inlining === NOT_INLINED) {
        return frames.reverse();
      }
      position = calls.at(position.inlining);
    }
    return [this.frameWithoutLine(LineGap.InlinedCode)];
  }

  private functionOf(inlining: number): LoggedFunction | undefined {
    if (inlining === NOT_INLINED) {
      return this.func;
    }
    const call = this.table.calls.at(inlining);
    if (!call) {
      return undefined;
    }
    return call.callee === undefined ? this.func : this.sourceInfo?.inlinedFunctions[call.callee];
  }
}
