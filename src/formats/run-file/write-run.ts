import { promisify } from 'node:util';
import { constants, deflate } from 'node:zlib';
import type { Profile } from '../../model/profile';
import { writeAtomically } from '../io/write-atomically';
import { COLUMN_TYPES, SIGNATURE, SIZE_BYTES, VERSION } from './layout';
import type { BlockReference, BlockType } from './layout';

/**
 * How many blocks are compressed side by side on the thread pool: a recording's exit waits for
 * this. Each takes 256 kB while it lasts, however small it is.
 */
const LANES = 4;

export async function writeRun(profile: Profile, path: string): Promise<void> {
  const blocks = splitIntoBlocks(profile);
  // Each lane takes the next block from the one iterator, and replaces it by its stored form.
  const waiting = blocks.entries();
  const lane = async (): Promise<void> => {
    for (const [index, block] of waiting) {
      blocks[index] = await store(block);
    }
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  await writeAtomically(path, [`${SIGNATURE}${VERSION}\n`, ...blocks]);
}

function splitIntoBlocks(profile: Profile): Uint8Array[] {
  const blocks: Uint8Array[] = [];
  const addBlock = (type: BlockType, bytes: Uint8Array): BlockReference => ({
    block: blocks.push(bytes),
    type,
  });
  const addText = (text: string): BlockReference => addBlock('utf8', Buffer.from(text));
  const header = {
    ...profile,
    scripts: profile.scripts.map(({ text, ...script }) => ({
      ...script,
      text: text === undefined ? undefined : addText(text),
    })),
    capturedFiles: [...profile.capturedFiles].map(([url, text]) => ({ url, text: addText(text) })),
    // A `Buffer` would turn itself into a list of numbers.
    codes: profile.codes.map((code) => ({ ...code, bytes: addBlock('uint8', code.bytes) })),
  };
  const json = JSON.stringify(header, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) {
      return value;
    }
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return addBlock(typeOfColumn(value), bytes);
  });
  return [Buffer.from(json), ...blocks];
}

function typeOfColumn(column: ArrayBufferView): BlockType {
  if (column instanceof COLUMN_TYPES.int32) {
    return 'int32';
  }
  return column instanceof COLUMN_TYPES.float64 ? 'float64' : 'uint8';
}

async function store(block: Uint8Array): Promise<Uint8Array> {
  const data = await promisify(deflate)(block, {
    level: constants.Z_BEST_SPEED,
    chunkSize: constants.Z_MIN_CHUNK + (block.length >> 1),
  });
  const size = Buffer.alloc(SIZE_BYTES);
  size.writeUInt32LE(data.length);
  return Buffer.concat([size, data]);
}
