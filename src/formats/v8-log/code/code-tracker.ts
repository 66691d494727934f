import { Tier, type ScriptIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { isPreloadUrl, isWaitsPreloadUrl } from '../../recording/preload-files';
import { AddressMap } from './address-map';
import { unescapeText } from '../records/escapes';
import { parseLogEvent, type LogEvent } from '../folder/log-events';
import { DAMAGED_RECORD, type LogRecord } from '../records/log-record';
import { FunctionCode, type EngineCode, type CompiledCode } from './compiled-code';
import { LoggedFunction, withoutQuotes } from './logged-function';
import { LoggedScript } from './logged-script';
import { parseThreadMark, type ThreadMark } from '../folder/thread-mark';
import { Libraries } from '../native/libraries';
import { dialectOf, tierOfMark, type V8Dialect } from '../v8-versions';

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
/** The parent of `node --watch` only restarts the program, and runs no preload that could say so. */
const WATCHER_URL = 'node:internal/main/watch_mode';
const TEST_RUNNER_URL = 'node:internal/main/test_runner';
const OWN_FILE = /^(?!.*[\\/]node_modules[\\/])(file:|\/|[a-z]:\\)/i;
/** The end of a function's label. */
const LINE_AND_COLUMN = /:(-?\d{1,9}):-?\d+$/;
/** Far above any real code object. It bounds the work that a damaged size can cause. */
const LARGEST_CODE = 64 * 1024 * 1024;

/** What one thread's log says about code: all that it takes to turn an address into frames. */
export class CodeTracker {
  readonly codes = new AddressMap();
  /** Listed only under `--prof`. */
  readonly libraries = new Libraries();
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

  private isWatcher = false;
  private isTestRunner = false;
  /** Of the last function that was created. Its source information comes next. */
  private lastCreated: { func: LoggedFunction; label: string } | undefined;

  /** `onEvent` gets the event's time on this log's clock. */
  constructor(
    private readonly builder: ProfileBuilder,
    private readonly onEvent?: (event: LogEvent, time: number) => void,
  ) {}

  /** Whether the process is there only to start the program. */
  get isStarter(): boolean {
    return this.isWatcher || this.mark?.isStarter === true;
  }

  /** The parent of `node --test` only starts the test files, unless it is told to run them itself. */
  get onlyStartsTests(): boolean {
    return (
      this.isTestRunner && !/test-isolation[= ]none/.test(this.mark?.nodeFlags.join(' ') ?? '')
    );
  }

  get loggedScripts(): Iterable<LoggedScript> {
    return this.scripts.values();
  }

  /** The inspector knows a script by the same id. */
  scriptWithId(id: number): LoggedScript | undefined {
    return this.scripts.get(id);
  }

  /** Adds the program's own modules to the profile, sampled or not: they tell who imports what. */
  addOwnScripts(): ScriptIndex[] {
    const isOwn = ({ url }: LoggedScript): boolean => OWN_FILE.test(url) && !isPreloadUrl(url);
    return [...this.scripts.values()].filter(isOwn).map((script) => script.index);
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
        this.libraries.read(record);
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

  private readCode(tag: string, size: number, record: LogRecord): CompiledCode {
    if (!FUNCTION_TAGS.has(tag)) {
      const kind = ENGINE_KINDS.get(tag) ?? 'builtin';
      const name = record.rest();
      // A pattern may itself start and end with a quote.
      const text = kind === 'regexp' ? unescapeText(name) : withoutQuotes(name.toString());
      return { kind, name: text, size };
    }
    const label = record.rest(2).toString();
    const func = new LoggedFunction(this.builder, label);
    this.lastCreated = { func, label };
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
    if (isPreloadUrl(script.url) && !isWaitsPreloadUrl(script.url)) {
      // Heatline's preload wraps functions such as `spawn`. Its code is treated as a builtin, which
      // has no frame, so that the time stays on the user's calling line.
      this.codes.place({ kind: 'builtin', name: script.url, size: code.size }, start, this.now);
    } else {
      const inlinedFunctions = inlined.map((address) => this.functions.get(parseInt(address, 16)));
      code.sourceInfo = { positions, calls, inlinedFunctions };
      code.func.script = script;
      code.func.startOffset = startOffset;
      code.func.endOffset = endOffset;
      this.hasPositions = true;
      this.noteLineOffset(script, code.func);
    }
  }

  /**
   * V8 does not log a `vm` script's `lineOffset`. It shows only in the label of the script's top
   * level: a label that ends in `:11:1` means an offset of 10.
   */
  private noteLineOffset(script: LoggedScript, func: LoggedFunction): void {
    if (func === this.lastCreated?.func && func.startOffset === 0) {
      const line = LINE_AND_COLUMN.exec(this.lastCreated.label)?.[1] ?? 1;
      script.lineOffset = Number(line) - 1;
    }
  }

  private readScript(record: LogRecord): void {
    const id = record.integer();
    const name = unescapeText(record.field());
    const event = parseLogEvent(name);
    if (event) {
      this.onEvent?.(event, this.now);
      return;
    }
    this.isWatcher ||= name === WATCHER_URL;
    this.isTestRunner ||= name === TEST_RUNNER_URL;
    const mark = parseThreadMark(name);
    if (mark) {
      this.mark = { ...mark, logTime: this.now };
    }
    const url = name === '<unknown>' ? '' : name;
    this.scripts.set(id, new LoggedScript(this.builder, url, Buffer.from(record.rest())));
  }

  /** The old address stays mapped too: a tick taken before a move can be logged after it. */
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
