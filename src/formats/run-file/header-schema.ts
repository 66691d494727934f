import * as v from 'valibot';
import { POSITION_LEVELS, Tier, type Profile } from '../../model/profile';
import type { BlockType } from './layout';

const index = v.pipe(v.number(), v.safeInteger());
const strings = v.array(v.string());
const optionalString = v.optional(v.string());
const optionalNumber = v.optional(v.number());

const run = v.object({
  origin: v.picklist(['recorded', 'imported']),
  title: optionalString,
  collector: optionalString,
  fallbackReason: optionalString,
  tiersTurnedOff: v.optional(strings),
  command: v.optional(strings),
  cwd: optionalString,
  nodeVersion: optionalString,
  nodeFlags: v.optional(strings),
  platform: optionalString,
  startedAt: optionalString,
  intervalMicroseconds: optionalNumber,
  exitCode: optionalNumber,
  cutShort: v.optional(v.picklist(['stopped', 'damaged'])),
  cpuMs: optionalNumber,
  turn: optionalString,
  copy: v.optional(v.object({ folder: v.pipe(v.string(), v.nonEmpty()), original: v.string() })),
  resultFolder: optionalString,
  testTime: v.optional(
    v.object({ fromMs: v.number(), toMs: v.number(), threads: v.optional(v.array(index)) }),
  ),
});

const knows = v.object({
  positions: v.picklist(POSITION_LEVELS),
  rawTicks: v.boolean(),
  time: v.boolean(),
  stacks: v.boolean(),
  sampleCounts: v.boolean(),
  vmStates: v.boolean(),
  deopts: v.boolean(),
});

const thread = v.object({
  name: v.string(),
  process: optionalString,
  pid: optionalNumber,
  entry: optionalString,
  nodeVersion: optionalString,
  nodeFlags: v.optional(strings),
  eventLoop: v.optional(
    v.object({
      longTurns: v.array(v.object({ start: v.number(), end: v.number() })),
      lastTurn: v.number(),
    }),
  ),
  waitsSampledSince: optionalNumber,
  memory: v.optional(
    v.array(
      v.object({
        time: v.number(),
        heapUsed: v.number(),
        external: optionalNumber,
        rss: optionalNumber,
      }),
    ),
  ),
});

const metric = v.object({
  name: v.string(),
  unit: v.picklist(['ms', 'count', 'bytes']),
  addsUp: v.picklist(['sampled', 'overlapping']),
  reads: v.picklist(['duration', 'memory', 'events']),
  separateSamples: v.optional(v.boolean()),
  isWaiting: v.optional(v.boolean()),
});

/** Checks a header's shape, and puts each block in the place of the reference to it. */
export function headerSchema(blocks: Buffer[]): v.GenericSchema<unknown, Profile> {
  const block = <T>(
    type: BlockType,
    width: number,
    convert: (bytes: Buffer) => T,
  ): v.GenericSchema<unknown, T> =>
    v.pipe(
      v.object({ block: index, type: v.literal(type) }),
      v.check(({ block }) => block in blocks && blocks[block].length % width === 0),
      v.transform(({ block }) => convert(blocks[block])),
    );
  const text = block('utf8', 1, (bytes) => bytes.toString());
  const uint8 = block('uint8', 1, (bytes) => new Uint8Array(ownMemory(bytes)));
  const int32 = block('int32', 4, (bytes) => new Int32Array(ownMemory(bytes)));
  const float64 = block('float64', 8, (bytes) => new Float64Array(ownMemory(bytes)));

  const samples = v.object({
    length: index,
    stack: int32,
    time: v.nullable(float64),
    count: v.nullable(float64),
    values: v.array(v.nullable(float64)),
    state: v.nullable(uint8),
    entryPoint: v.nullable(int32),
    code: v.nullable(int32),
    codeOffset: v.nullable(int32),
    waits: v.optional(
      v.object({
        duration: float64,
        idle: float64,
        call: int32,
        innerCall: int32,
        inner: float64,
        isOpen: uint8,
      }),
    ),
  });
  const track = { thread: index, knows, samples };
  return v.object({
    run,
    hasOriginalPositions: v.boolean(),
    warnings: strings,
    startTime: v.number(),
    endTime: v.number(),
    scripts: v.array(
      v.object({
        url: v.string(),
        text: v.optional(text),
        sourceMapUrl: optionalString,
        isSuperseded: v.optional(v.boolean()),
        file: optionalString,
      }),
    ),
    capturedFiles: v.pipe(
      v.array(v.object({ url: v.string(), text })),
      v.transform((files) => new Map(files.map((file) => [file.url, file.text]))),
    ),
    functions: v.object({
      length: index,
      name: strings,
      scope: strings,
      kind: uint8,
      script: int32,
      line: int32,
      column: int32,
      endLine: int32,
    }),
    frames: v.object({
      length: index,
      function: int32,
      line: int32,
      column: int32,
      tier: uint8,
      lineGap: uint8,
      endLine: v.optional(int32),
    }),
    stacks: v.object({
      length: index,
      frame: int32,
      parent: int32,
      inferredCaller: v.optional(int32),
    }),
    threads: v.array(thread),
    measurements: v.array(
      v.object({
        metrics: v.array(metric),
        knows,
        tracks: v.array(v.object(track)),
        regions: v.array(v.object({ ...track, title: v.string() })),
      }),
    ),
    deopts: v.array(
      v.object({ frame: index, thread: index, time: v.number(), reason: v.string() }),
    ),
    codes: v.array(
      v.object({
        function: index,
        tier: v.enum(Tier),
        architecture: v.string(),
        address: v.number(),
        bytes: uint8,
        ranges: v.array(v.object({ offset: index, frame: index })),
      }),
    ),
  });
}

/** A small `Buffer` is a slice of a shared pool, at an offset that a wider array cannot use. */
function ownMemory({ buffer, byteOffset, byteLength }: Buffer): ArrayBufferLike {
  return byteLength === buffer.byteLength
    ? buffer
    : buffer.slice(byteOffset, byteOffset + byteLength);
}
