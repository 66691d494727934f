import { Tier } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { CodeMap } from './code-map';
import { unescapeText } from './escapes';
import { DAMAGED_RECORD, type LogRecord } from './log-record';
import { FunctionCode, type EngineCode, type LoggedCode } from './logged-code';
import { LoggedFunction } from './logged-function';
import { LoggedScript } from './logged-script';
import type { Library } from './native-symbols';
import { parseThreadMark, PRELOAD_FILE, type ThreadMark } from './thread-mark';
import { dialectOf, tierOfMark, type V8Dialect } from './v8-versions';

/** V8 has renamed the tag of a function's code several times. */
const FUNCTION_TAGS = new Set([
  'JS',
  'Eval',
  'Script',
  'Function',
  'LazyCompile',
  'InterpretedFunction',
]);
const ENGINE_KINDS = new Map<string, EngineCode['kind']>([
  ['BytecodeHandler', 'bytecode-handler'],
  ['RegExp', 'regexp'],
]);
/** Far above any real code object. It bounds the work that a damaged size can cause. */
const LARGEST_CODE = 64 * 1024 * 1024;

/** What one thread's log says about code: all that it takes to turn an address into frames. */
export class CodeLog {
  readonly codes = new CodeMap();
  /** Listed only under `--prof`. */
  readonly libraries: Library[] = [];
  dialect: V8Dialect = dialectOf(0, 0);
  /** Present if Heatline started the program. `logTime` is its `monotonicTime` on this clock. */
  mark: (ThreadMark & { logTime: number }) | undefined;
  /** Whether both positions and script texts were logged. */
  hasPositions = false;
  /** The latest time in the log, in milliseconds. A move has no time of its own. */
  private now = 0;
  private readonly scripts = new Map<number, LoggedScript>();
  /** By the address of V8's `SharedFunctionInfo`, which is how inlined functions are named. */
  private readonly functions = new Map<number, LoggedFunction>();

  constructor(private readonly builder: ProfileBuilder) {}

  get loggedScripts(): Iterable<LoggedScript> {
    return this.scripts.values();
  }

  /** Reads the rest of a record. Returns false if its kind is not about code. */
  read(kind: string, record: LogRecord): boolean {
    switch (kind) {
      case 'code-creation':
        this.readCreation(record);
        return true;
      case 'code-source-info':
        this.readSourceInfo(record);
        return true;
      case 'script-source':
        this.readScript(record);
        return true;
      case 'code-move':
        this.moveCode(record.address(), record.address());
        return true;
      case 'sfi-move':
        this.moveFunction(record.address(), record.address());
        return true;
      case 'shared-library':
        this.libraries.push({
          path: unescapeText(record.field()),
          start: record.address(),
          end: record.address(),
          slide: record.hasMore ? record.integer() : 0,
        });
        return true;
      case 'v8-version':
        this.dialect = dialectOf(record.integer(), record.integer());
        return true;
      default:
        return false;
    }
  }

  private readCreation(record: LogRecord): void {
    const tag = record.text();
    record.integer(); // The code's kind, whose numbers differ in every V8.
    const time = record.integer() / 1000;
    const start = record.address();
    const size = record.integer();
    if (size < 0 || size > LARGEST_CODE || !Number.isSafeInteger(start + size)) {
      throw DAMAGED_RECORD;
    }
    this.now = time;
    // A callback is C++, which the native symbols name better.
    if (tag !== 'Callback') {
      this.codes.place(this.readCode(tag, size, record), start, time);
    }
  }

  private readCode(tag: string, size: number, record: LogRecord): LoggedCode {
    if (!FUNCTION_TAGS.has(tag)) {
      const kind = ENGINE_KINDS.get(tag) ?? 'builtin';
      const name = record.rest();
      return { kind, name: kind === 'regexp' ? unescapeText(name) : name.toString(), size };
    }
    const func = new LoggedFunction(this.builder, record.rest(2).toString());
    this.functions.set(record.address(), func);
    const mark = record.text();
    const tier = func.isWebAssembly ? Tier.Unknown : tierOfMark(this.dialect, mark);
    return new FunctionCode(this.builder, func, tier, size);
  }

  private readSourceInfo(record: LogRecord): void {
    const start = record.address();
    const script = this.scripts.get(record.integer());
    const startOffset = record.integer();
    const endOffset = record.integer();
    const positions = record.text();
    const calls = record.text();
    const inlined = record.text().split('S').slice(1);
    const placement = this.codes.find(start);
    if (!script || placement?.start !== start || placement.code.kind !== 'function') {
      return;
    }
    const { code } = placement;
    if (script.url.endsWith(PRELOAD_FILE)) {
      // The preload wraps `spawn`. As a builtin, it takes no time from the line that called it.
      this.codes.place({ kind: 'builtin', name: PRELOAD_FILE, size: code.size }, start, this.now);
    } else {
      const inlinedFunctions = inlined.map((address) => this.functions.get(parseInt(address, 16)));
      code.sourceInfo = { positions, calls, inlinedFunctions };
      code.func.script = script;
      code.func.startOffset = startOffset;
      code.func.endOffset = endOffset;
      this.hasPositions = true;
    }
  }

  private readScript(record: LogRecord): void {
    const id = record.integer();
    const name = unescapeText(record.field());
    const mark = parseThreadMark(name);
    if (mark) {
      this.mark = { ...mark, logTime: this.now };
    }
    const url = name === '<unknown>' ? '' : name;
    this.scripts.set(id, new LoggedScript(this.builder, url, Buffer.from(record.rest())));
  }

  /** The old place keeps its answer: a tick taken before a move can be written after it. */
  private moveCode(from: number, to: number): void {
    const placement = this.codes.find(from);
    if (!Number.isSafeInteger(to + LARGEST_CODE)) {
      throw DAMAGED_RECORD;
    }
    if (placement?.start === from) {
      this.codes.place(placement.code, to, this.now);
    }
  }

  private moveFunction(from: number, to: number): void {
    const func = this.functions.get(from);
    this.functions.delete(from);
    if (func) {
      this.functions.set(to, func);
    } else {
      this.functions.delete(to);
    }
  }
}
