import { buffer } from 'node:stream/consumers';
import { inflateSync } from 'node:zlib';
import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { findFault } from './find-fault';
import { headerSchema } from './header-schema';
import { SIGNATURE, SIZE_BYTES, VERSION } from './layout';

export function isRunFile(head: Uint8Array): boolean {
  return Buffer.from(head.subarray(0, SIGNATURE.length)).toString() === SIGNATURE;
}

export async function readRun(chunks: AsyncIterable<Uint8Array>): Promise<Profile> {
  const file = await buffer(chunks);
  const firstBlock = file.indexOf('\n') + 1;
  checkVersion(file.toString('latin1', SIGNATURE.length, firstBlock - 1));
  const blocks = readBlocks(file, firstBlock);
  const header = v.safeParse(headerSchema(blocks), JSON.parse(blocks[0].toString()));
  if (!header.success) {
    throw damaged(`its ${v.getDotPath(header.issues[0]) ?? 'header'} cannot be read`);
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

function readBlocks(file: Buffer, start: number): Buffer[] {
  const blocks = [];
  for (let position = start; position < file.length;) {
    const data = position + SIZE_BYTES;
    position = data + file.readUInt32LE(position);
    blocks.push(inflateSync(file.subarray(data, position)));
  }
  return blocks;
}

function damaged(fault: string): InputError {
  return new InputError(`This run is damaged (${fault}); copy it again or record a new one.`);
}
