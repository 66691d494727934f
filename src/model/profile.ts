/**
 * The one model that every collector and file format fills and every view reads.
 * Tables are columns: row `i` of a table is element `i` of each of its arrays.
 * Lines and columns are 1-based; times are milliseconds.
 */
import type { EventLoop } from './event-loop';
import type { WaitColumns } from './waits';

export type ScriptIndex = number;
export type FunctionIndex = number;
export type FrameIndex = number;
export type StackIndex = number;
export type ThreadIndex = number;
/** Within one measurement, or within a `ProfileBuilder`. */
export type MetricIndex = number;
export type CodeIndex = number;

/** In an index column: no row. */
export const NONE = -1;
/** As a line or column number: not known. */
export const UNKNOWN_POSITION = 0;

export interface Profile {
  run: RunInfo;
  /** True once `sources/` has turned the positions that ran into those of the original files. */
  hasOriginalPositions: boolean;
  /** Whole sentences for the user about what is missing or doubtful. */
  warnings: string[];
  /** On the samples' clock. Users see times counted from `startTime`. */
  startTime: number;
  endTime: number;
  scripts: Script[];
  /** Source maps and original sources as they were during the run, by URL. */
  capturedFiles: Map<string, string>;
  functions: FunctionTable;
  frames: FrameTable;
  stacks: StackTable;
  threads: Thread[];
  /** At least one. They share all the tables above, and no two have a metric of the same name. */
  measurements: Measurement[];
  deopts: Deopt[];
  codes: MachineCode[];
}

/** One kind of sample, such as CPU time or bytes alive. Each can know more or less than another. */
export interface Measurement {
  /** The run's first is the one shown unless the user picks another. */
  metrics: Metric[];
  /** What all of its tracks know. */
  knows: Knowledge;
  /** At most one for each thread. */
  tracks: Track[];
  regions: Region[];
}

export interface RunInfo {
  /** A recorded run holds the texts that ran. Another tool's profile has them read from the disk. */
  origin: 'recorded' | 'imported';
  title?: string;
  collector?: string;
  /** Why `auto` used the inspector for all or part of the run, as a whole sentence. */
  fallbackReason?: string;
  /** The compilers that were off because they log no lines, such as `Maglev`. */
  tiersTurnedOff?: string[];
  command?: string[];
  cwd?: string;
  /** Of the first process. */
  nodeVersion?: string;
  nodeFlags?: string[];
  platform?: string;
  /** ISO 8601. */
  startedAt?: string;
  intervalMicroseconds?: number;
  exitCode?: number;
  /** The run does not hold all of the program's work: the user stopped it, or data is missing. */
  cutShort?: 'stopped' | 'damaged';
  /** User and system time of all threads of the Node processes. Absent unless each told its own. */
  cpuMs?: number;
  /** The same in the two runs, one of each side, that a comparison recorded one after the other. */
  turn?: string;
  /** The program ran in `folder`, a copy of `original` that is gone. */
  copy?: { folder: string; original: string };
  /** What the collector keeps beside the run, such as VTune's result folder. */
  resultFolder?: string;
  /** Set for a run of one test or suite, whose runner fills the rest of it. */
  testTime?: TestTime;
}

/** The part of a run in which a test ran. It is a `Selection`, so times count from the start. */
export interface TestTime {
  fromMs: number;
  toMs: number;
  /** All of them if absent. */
  threads?: ThreadIndex[];
}

/**
 * Where a profile can place a sample, from the weakest to the strongest:
 * - `function`: no lines.
 * - `line-totals`: line counts per call node. They are dealt out to that node's samples, so sums
 *   are exact, but the time at which a line ran is an estimate.
 * - `leaf`: the innermost frame of each sample has its own position.
 * - `every-frame`: callers have one too, which gives total time per line.
 */
export const POSITION_LEVELS = ['function', 'line-totals', 'leaf', 'every-frame'] as const;
export type PositionLevel = (typeof POSITION_LEVELS)[number];

export interface Knowledge {
  positions: PositionLevel;
  /** The lines are V8's counts of ticks as it gave them, in which inlined code is misplaced. */
  rawTicks: boolean;
  time: boolean;
  stacks: boolean;
  /** False for a report that gives only sums. */
  sampleCounts: boolean;
  vmStates: boolean;
  /** Whether deoptimisations were watched for, so that an empty list means there were none. */
  deopts: boolean;
}

export interface Metric {
  name: string;
  unit: 'ms' | 'count' | 'bytes';
  /** Samples divide a run among them. Waits overlap, so their sum can be more than the run. */
  addsUp: 'sampled' | 'overlapping';
  /** What more of it means: a slower program, more memory, or just more of these events. */
  reads: 'duration' | 'memory' | 'events';
  /** Each sample belongs to one event, as in perf: where its value is 0, it is not counted. */
  separateSamples?: boolean;
  /** Its samples are the waits of `await`s, and have `WaitColumns`. */
  isWaiting?: boolean;
}

export const TIME_METRIC: Metric = {
  name: 'time',
  unit: 'ms',
  addsUp: 'sampled',
  reads: 'duration',
};

export interface Script {
  /** As the profiler gave it. Empty for code without a name, such as `eval`. */
  url: string;
  /** The text that ran. Absent if the run did not keep it. */
  text?: string;
  /** As written in the script: relative to `url`, or a `data:` URL. */
  sourceMapUrl?: string;
  /** A later version ran, and the map and sources that the run has are that one's. */
  isSuperseded?: boolean;
  /** Set by `sources/`: the path that users see, or a name such as `node:fs`. */
  file?: string;
  /** Set by `sources/` if the file exists on this machine. */
  localPath?: string;
  /** Set by `sources/` in place of `localPath` if several files match equally well. */
  candidates?: string[];
}

export enum FunctionKind {
  JavaScript,
  WebAssembly,
  /** A builtin, a binding, a regular expression or C++. */
  Native,
  GarbageCollector,
  Idle,
  /** The VM was busy with no JavaScript on the stack: V8's `(program)`. */
  Program,
}

export interface FunctionTable {
  length: number;
  /** Empty for an anonymous function until `sources/` names it. */
  name: string[];
  /** Set by `sources/`: the names of the functions and classes around it, joined by ` > `. */
  scope: string[];
  kind: Uint8Array;
  script: Int32Array;
  line: Int32Array;
  column: Int32Array;
  /** Set by `sources/`. */
  endLine: Int32Array;
}

export enum Tier {
  Unknown,
  Ignition,
  Sparkplug,
  Maglev,
  TurboFan,
}

/** Why a frame has no line. */
export enum LineGap {
  /** It has one, or the profile simply does not give it. */
  None,
  InlinedCode,
  MinifiedCode,
  NoPositionTable,
  NotInSourceMap,
  /** In a builtin without a frame, such as an inline cache, which hides where it was called. */
  FramelessBuiltin,
  /** The text at hand is not the one that ran. */
  ChangedSource,
  /** V8's heap sampler knows only functions, and no ticks were there to deal its bytes to lines. */
  HeapSampler,
  /** No tick fell in the heap sampler there. */
  FewTicks,
  /** An object that is larger than the heap sampler's interval gets no more ticks than a small one. */
  LargeObject,
  /** Ticks tell where bytes were allocated, but not which of them stayed alive. */
  RetainedObject,
  /** Node 20's optimised code has no positions for what it allocates itself. */
  OptimisedAllocation,
  /** In the side paths that an optimising compiler puts after a function's code, without positions. */
  OutOfLineCode,
}

/** A position in a function. Inlined calls are ordinary frames. */
export interface FrameTable {
  length: number;
  function: Int32Array;
  line: Int32Array;
  column: Int32Array;
  tier: Uint8Array;
  lineGap: Uint8Array;
  /** Set by `sources/`. Where only the statement is known, its last line; elsewhere unknown. */
  endLine?: Int32Array;
}

/**
 * A frame and the stack that called it. A parent comes before its children, and an outermost
 * frame has the parent `NONE`: there is no `(root)`. Two rows may be equal.
 */
export interface StackTable {
  length: number;
  frame: Int32Array;
  parent: Int32Array;
  /**
   * The line of own code that made this call, where the source shows it and the profiler did not
   * record it. The value is an extra stack, without samples, of that line alone. Otherwise `NONE`.
   */
  inferredCaller?: Int32Array;
}

export enum VmState {
  JavaScript,
  GarbageCollection,
  Parsing,
  Compiling,
  External,
  Idle,
  Other,
}

/** Sorted by time. A column is `null` if the profile does not have it. */
export interface SampleTable {
  length: number;
  /** Never `NONE`: a sample without JavaScript has a frame such as `(program)`. */
  stack: Int32Array;
  time: Float64Array | null;
  /** How many samples a row stands for, in formats that add them up. `null` means one each. */
  count: Float64Array | null;
  /** A column for each metric of the measurement. */
  values: (Float64Array | null)[];
  state: Uint8Array | null;
  /** The C++ function that JavaScript had called into, or `NONE`. It is not part of the stack. */
  entryPoint: Int32Array | null;
  /** The row of `Profile.codes` that was running, or `NONE`, and the byte offset in it. */
  code: Int32Array | null;
  codeOffset: Int32Array | null;
  waits?: WaitColumns;
}

export interface Thread {
  /** Such as `main` or `worker 1`. */
  name: string;
  /** Such as `server.js`. */
  process?: string;
  pid?: number;
  /** The real path of the module that the thread was started with. */
  entry?: string;
  /** If `nodeVersion` is absent, it and `nodeFlags` are those of the run. */
  nodeVersion?: string;
  nodeFlags?: string[];
  /** Absent if its event loop was not watched. */
  eventLoop?: EventLoop;
  /** From this time on, its waits came too fast for each to be looked at. */
  waitsSampledSince?: number;
  /** In a memory run, sorted by time. */
  memory?: MemoryUse[];
}

/** A thread's memory at one time, in bytes. */
export interface MemoryUse {
  time: number;
  heapUsed: number;
  /** Outside the heap and tied to its objects, such as the contents of a `Buffer`. */
  external?: number;
  /** Of the whole process, and so only in its main thread. */
  rss?: number;
}

/** One thread's samples in one measurement. */
export interface Track {
  thread: ThreadIndex;
  knows: Knowledge;
  samples: SampleTable;
}

/** A `console.profile(title)` span. It has its own samples, which no other view adds in. */
export interface Region extends Track {
  title: string;
}

export interface Deopt {
  frame: FrameIndex;
  thread: ThreadIndex;
  time: number;
  /** V8's own words, such as `wrong map`. */
  reason: string;
}

/** One compiled version of a function. */
export interface MachineCode {
  function: FunctionIndex;
  tier: Tier;
  architecture: string;
  address: number;
  bytes: Uint8Array;
  /** Ascending. The code from each offset up to the next came from that frame, or from `NONE`. */
  ranges: { offset: number; frame: FrameIndex }[];
}
