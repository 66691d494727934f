import { FunctionKind, NONE, UNKNOWN_POSITION } from '../../model/profile';
import type { FrameIndex, PositionLevel, StackIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { addPlaceholder } from '../placeholders';
import { addFunction, NO_SCRIPT_ID, type ScriptLookup } from '../v8/call-frame';
import { importedScripts } from '../v8/imported-scripts';
import { ANONYMOUS_NAME, linesAreFunctionStarts } from './line-meaning';
import { position, type PprofFrame, type Numeric, type PprofTables } from './pprof-tables';

/**
 * V8's names for the frames that `@datadog/pprof` writes. It renames the garbage collector, and
 * adds a `Node.js` frame as the caller. That frame counts as the root, which the model leaves out.
 */
const V8_NAMES = new Map([
  ['Garbage Collection', '(garbage collector)'],
  ['Node.js', '(root)'],
]);

/** Turns the lists of locations in a pprof file's samples into stacks. */
export class PprofStacks {
  readonly hasOnlyFunctions: boolean;
  private hasCallerWithLine = false;
  private readonly scriptOf: ScriptLookup;
  private readonly framesOfLocation = new Map<Numeric, FrameIndex[]>();

  constructor(
    private readonly tables: PprofTables,
    private readonly builder: ProfileBuilder,
    path: string,
  ) {
    this.hasOnlyFunctions = linesAreFunctionStarts(tables);
    this.scriptOf = importedScripts(builder, {
      urls: tables.calls.map(({ file }) => file),
      source: path,
    });
  }

  /** Of the stacks added so far. */
  get positions(): PositionLevel {
    if (this.hasOnlyFunctions) {
      return 'function';
    }
    return this.hasCallerWithLine ? 'every-frame' : 'leaf';
  }

  /** `locationIds` has the innermost first. */
  add(locationIds: Numeric[]): StackIndex {
    const { frames, stacks } = this.builder;
    let stack = NONE;
    let line = UNKNOWN_POSITION;
    for (let index = locationIds.length - 1; index >= 0; index--) {
      for (const frame of this.framesAt(locationIds[index])) {
        this.hasCallerWithLine ||= line !== UNKNOWN_POSITION;
        line = frames.line.get(frame);
        stack = stacks.add(frame, stack);
      }
    }
    return stack === NONE ? addPlaceholder(this.builder, '(program)') : stack;
  }

  /** Outermost first. */
  private framesAt(locationId: Numeric): FrameIndex[] {
    let frames = this.framesOfLocation.get(locationId);
    if (!frames) {
      const calls = this.tables.callsAt(locationId);
      frames = calls.length > 0 ? calls.map((call) => this.addFrame(call)) : [this.unnamedFrame()];
      frames = frames.filter((frame) => frame !== NONE).reverse();
      this.framesOfLocation.set(locationId, frames);
    }
    return frames;
  }

  private addFrame(call: PprofFrame): FrameIndex {
    const { builder, hasOnlyFunctions } = this;
    const anonymous = hasOnlyFunctions ? ANONYMOUS_NAME.exec(call.name) : null;
    const name = call.file === '' ? (V8_NAMES.get(call.name) ?? call.name) : call.name;
    const startLine = hasOnlyFunctions ? call.line : position(call.func.startLine);
    const callFrame = {
      functionName: anonymous ? '' : name,
      scriptId: NO_SCRIPT_ID,
      url: call.file,
      lineNumber: startLine - 1,
      columnNumber: Number(anonymous?.[2] ?? UNKNOWN_POSITION) - 1,
    };
    const func = addFunction(callFrame, builder, this.scriptOf);
    if (func === NONE) {
      return NONE;
    }
    const kind: FunctionKind = builder.functions.kind.get(func);
    const hasLine = !hasOnlyFunctions && kind === FunctionKind.JavaScript;
    return builder.frames.add(func, hasLine ? { line: call.line, column: call.column } : {});
  }

  private unnamedFrame(): FrameIndex {
    const { frames, functions } = this.builder;
    return frames.add(functions.add({ name: '', kind: FunctionKind.Native }));
  }
}
