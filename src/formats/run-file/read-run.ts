import { promisify } from 'node:util';
import { constants, inflate } from 'node:zlib';
import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { collectBytes } from '../collect-bytes';
import { inMebibytes, LIMITS, overLimit } from '../limits';
import { findFault } from './find-fault';
import { headerSchema } from './header-schema';
import { SIGNATURE, SIZE_BYTES, VERSION } from './layout';

export async function readRun(
  chunks: AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<Profile> {
  const file = await collectBytes(chunks, LIMITS.runBytes);
  const firstBlock = file.indexOf('\n') + 1;
  checkVersion(file.toString('latin1', SIGNATURE.length, firstBlock - 1));
  const blocks = await readBlocks(file, firstBlock, signal);
  const header = v.safeParse(headerSchema(blocks), parseHeader(blocks[0]), { abortEarly: true });
  if (!header.success) {
    throw damaged(`${v.getDotPath(header.issues[0]) ?? 'its header'} cannot be read`);
  }
  const fault = findFault(header.output);
  if (fault) {
    throw damaged(`its ${fault} do not add up`);
  }
  return header.output;
}

function checkVersion(version: string): void {
  if (!/^[1-9]\d{0,8}$/.test(version)) {
    throw damaged('it has no version');
  }
  if (Number(version) > VERSION) {
    throw new InputError(
      `This run has format version ${version}, and this Heatline reads up to version ${VERSION}; ` +
        'update Heatline to open it.',
    );
  }
}

async function readBlocks(file: Buffer, start: number, signal?: AbortSignal): Promise<Buffer[]> {
  const blocks = [];
  let room = LIMITS.runBytes;
  let position = start;
  do {
    signal?.throwIfAborted();
    const data = position + SIZE_BYTES;
    position = data > file.length ? Infinity : data + file.readUInt32LE(position);
    if (position > file.length) {
      throw damaged('it is incomplete');
    }
    const block = await unpack(file.subarray(data, position), room);
    room -= block.length;
    blocks.push(block);
  } while (position < file.length);
  return blocks;
}

async function unpack(stored: Buffer, room: number): Promise<Buffer> {
  const chunkSize = Math.max(constants.Z_DEFAULT_CHUNK, stored.length);
  try {
    return await promisify(inflate)(stored, { chunkSize, maxOutputLength: room + 1 });
  } catch (error) {
    throw error instanceof RangeError
      ? overLimit(`unpacks to more than ${inMebibytes(LIMITS.runBytes)}`)
      : damaged('a block cannot be unpacked');
  }
}

function parseHeader(block: Buffer): unknown {
  try {
    return JSON.parse(block.toString());
  } catch {
    throw damaged('its header is not JSON');
  }
}

function damaged(fault: string): InputError {
  return new InputError(`This run is damaged (${fault}); copy it again or record a new one.`);
}
