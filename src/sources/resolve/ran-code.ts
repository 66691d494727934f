/** A profile's scripts and functions as they ran, each tied to its text where that is known. */
import { FunctionKind, type LineGap, type Profile, type ScriptIndex } from '../../model/profile';
import { LONGEST_WRITTEN_LINE } from '../../model/text-lines';
import type { TextWithMap } from '../texts/text-with-map';
import type { Outlines } from '../texts/source-file';
import type { CodeFunction } from '../syntax/code-function';
import type { Outline } from '../syntax/outline';

export interface RanFunction {
  name: string;
  kind: FunctionKind;
  line: number;
  column: number;
  /** If the collector gives it. */
  endLine?: number;
  script?: RanScript;
  code?: CodeFunction;
}

/** A frame before source maps. An unknown line or column is 0. */
export interface RanPlace {
  func: RanFunction;
  line: number;
  column: number;
  lineGap: LineGap;
}

const JEST_WRAPPER_NAME = 'Object.<anonymous>';

export class RanScript {
  /** The text is not the one that ran, so no recorded position means anything in it. */
  isChanged = false;
  private readonly functions = new Map<CodeFunction, RanFunction>();

  constructor(
    public loaded: TextWithMap,
    private readonly outlines: Outlines,
    private readonly isParsed = true,
  ) {}

  get outline(): Outline | undefined {
    return this.isParsed ? this.outlines.of(this.loaded.file) : undefined;
  }

  /** Whether the line is very long, in a text that is too large to be searched for statements. */
  isUnparsedLongLine(line: number): boolean {
    const { file } = this.loaded;
    const span = this.outlines.tooLarge.has(file) && this.outlines.linesOf(file)?.spanOf(line);
    return span ? span.end - span.start > LONGEST_WRITTEN_LINE : false;
  }

  /**
   * The sampled function with this code. For code that was never sampled, a nameless one is made.
   */
  functionOf(code: CodeFunction): RanFunction {
    const func = this.functions.get(code) ?? {
      name: '',
      kind: FunctionKind.JavaScript,
      line: 0,
      column: 0,
      script: this,
      code,
    };
    this.functions.set(code, func);
    return func;
  }

  /** Finds the code of a sampled function. False if the text has no such function there. */
  locate(func: RanFunction): boolean {
    const { outline } = this;
    if (func.kind !== FunctionKind.JavaScript || func.line === 0) {
      return true;
    }
    if (!outline) {
      return this.isParsed || this.couldStartFunction(func);
    }
    const isShifted = this.loaded.wasWrapped && func.line === 1;
    const column = isShifted ? 0 : func.column;
    const code =
      isTopLevel(func.name, func.line, func.column) ||
      (isShifted && ['', JEST_WRAPPER_NAME].includes(func.name))
        ? outline.topLevel
        : outline.functionStartingAt(func.line, column, func.name);
    if (!code || !canBeNamed(code, func.name)) {
      // This is no proof of an edit if the column is unknown: the line may not be the function's
      // first.
      return column === 0 || isOldWrapper(func);
    }
    func.code = code;
    this.functions.set(code, func);
    return true;
  }

  /**
   * For a text that is not parsed, checks only that the function does not start on white space. One
   * function proves little, but after an edit some of many will fail.
   */
  private couldStartFunction({ line, column }: RanFunction): boolean {
    const { file } = this.loaded;
    const offset = this.outlines.linesOf(file)?.offsetOf(line, column);
    return line === 1 || column === 0 || /\S/.test(file.text?.[offset ?? -1] ?? '');
  }
}

export function isTopLevel(name: string, line: number, column: number): boolean {
  return name === '' && line === 1 && column <= 1;
}

/** Before version 12, Node ran a module inside a function that started on its first line. */
function isOldWrapper({ name, line, column }: RanFunction): boolean {
  return name === '' && line === 1 && column === '(function ('.length;
}

function canBeNamed({ declaredName, kind }: CodeFunction, name: string): boolean {
  const isInitialiser = kind === 'class' && name.startsWith('<');
  const isFromNewFunction = declaredName === 'anonymous' && name === '';
  return (
    declaredName === undefined || isInitialiser || isFromNewFunction || name.includes(declaredName)
  );
}

export function listFunctions(
  { functions }: Profile,
  scripts: Map<ScriptIndex, RanScript>,
): RanFunction[] {
  return functions.name.map((name, index) => ({
    name,
    kind: functions.kind[index],
    line: functions.line[index],
    column: functions.column[index],
    endLine: functions.endLine[index],
    script: scripts.get(functions.script[index]),
  }));
}
