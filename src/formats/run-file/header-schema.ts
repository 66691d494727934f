import * as v from 'valibot';
import { POSITION_LEVELS, Tier, type Profile } from '../../model/profile';
import type { BlockType } from './layout';

const index = v.pipe(v.number(), v.safeInteger());
const strings = v.array(v.string());
const optionalString = v.optional(v.string());
const optionalNumber = v.optional(v.number());

const run = v.object({
  title: optionalString,
  collector: optionalString,
  command: v.optional(strings),
  cwd: optionalString,
  nodeVersion: optionalString,
  nodeFlags: v.optional(strings),
  platform: optionalString,
  startedAt: optionalString,
  intervalMicroseconds: optionalNumber,
  exitCode: optionalNumber,
  resultFolder: optionalString,
});

const knows = v.object({
  positions: v.picklist(POSITION_LEVELS),
  time: v.boolean(),
  stacks: v.boolean(),
  sampleCounts: v.boolean(),
  vmStates: v.boolean(),
  deopts: v.boolean(),
  originalPositions: v.boolean(),
});

const metric = v.object({
  name: v.string(),
  unit: v.picklist(['ms', 'count', 'bytes']),
  separateSamples: v.optional(v.boolean()),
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
  });
  return v.object({
    run,
    knows,
    warnings: strings,
    metrics: v.array(metric),
    startTime: v.number(),
    endTime: v.number(),
    scripts: v.array(
      v.object({
        url: v.string(),
        text: v.optional(text),
        sourceMapUrl: optionalString,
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
    }),
    stacks: v.object({ length: index, frame: int32, parent: int32 }),
    threads: v.array(
      v.object({ name: v.string(), process: optionalString, pid: optionalNumber, samples }),
    ),
    regions: v.array(v.object({ title: v.string(), thread: index, samples })),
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
