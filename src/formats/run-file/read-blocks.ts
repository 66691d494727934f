import { promisify } from 'node:util';
import { constants, createInflate, inflate } from 'node:zlib';
import { InputError } from '../../model/input-error';
import { inMebibytes, LIMITS, overLimit } from '../limits';
import { SIZE_BYTES } from './layout';

/** Real runs unpack to 3 to 15 times their size. */
const USUAL_RATIO = 20;
const USUAL_BYTES = 64 * 2 ** 20;
const COUNTED_CHUNK_BYTES = 2 ** 18;

/** A run that unpacks to unusually much is measured first, so that refusing it takes no memory. */
export async function readBlocks(content: Buffer, signal?: AbortSignal): Promise<Buffer[]> {
  const stored = splitBlocks(content);
  const usual = Math.min(USUAL_BYTES + USUAL_RATIO * content.length, LIMITS.runBytes);
  try {
    const blocks = await unpackWithin(usual, stored, signal);
    if (blocks) {
      return blocks;
    }
    await checkUnpackedSize(stored, signal);
    return (await unpackWithin(LIMITS.runBytes, stored, signal)) ?? tooLarge();
  } catch (error) {
    const isFromZlib = error instanceof Error && 'errno' in error;
    throw isFromZlib ? damagedRun('a block cannot be unpacked') : error;
  }
}

function splitBlocks(content: Buffer): Buffer[] {
  const blocks = [];
  let position = 0;
  do {
    const data = position + SIZE_BYTES;
    position = data > content.length ? Infinity : data + content.readUInt32LE(position);
    if (position > content.length) {
      throw damagedRun('it is incomplete');
    }
    blocks.push(content.subarray(data, position));
  } while (position < content.length);
  return blocks;
}

/** `undefined` if the unpacked blocks would be larger than allowed. */
async function unpackWithin(
  room: number,
  stored: Buffer[],
  signal?: AbortSignal,
): Promise<Buffer[] | undefined> {
  const blocks = [];
  for (const data of stored) {
    signal?.throwIfAborted();
    // An unpacked block is a slice of zlib's output buffer and keeps all of it alive. A run can
    // have thousands of small scripts, so the buffer is sized to the block.
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, Math.min(4 * data.length, 2 ** 22));
    try {
      const block = await promisify(inflate)(data, { chunkSize, maxOutputLength: room + 1 });
      room -= block.length;
      blocks.push(block);
    } catch (error) {
      if (error instanceof RangeError) {
        return undefined;
      }
      throw error;
    }
    if (room < 0) {
      return undefined;
    }
  }
  return blocks;
}

async function checkUnpackedSize(stored: Buffer[], signal?: AbortSignal): Promise<void> {
  let bytes = 0;
  for (const data of stored) {
    const unpacked = createInflate({ chunkSize: COUNTED_CHUNK_BYTES }).end(data);
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      signal?.throwIfAborted();
      bytes += chunk.length;
      if (bytes > LIMITS.runBytes) {
        tooLarge();
      }
    }
  }
}

function tooLarge(): never {
  throw overLimit(`unpacks to more than ${inMebibytes(LIMITS.runBytes)}`);
}

export function damagedRun(fault: string): InputError {
  return new InputError(`This run is damaged (${fault}); copy it again or record a new one.`);
}
