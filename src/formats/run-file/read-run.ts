import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import { collectBytes } from '../io/collect-bytes';
import type { FormatInput } from '../format';
import { LIMITS } from '../limits';
import { findFault } from './find-fault';
import { headerSchema } from './header-schema';
import { SIGNATURE, VERSION } from './layout';
import { MIGRATIONS } from './migrations';
import { damagedRun, readBlocks } from './read-blocks';

export async function readRun(input: FormatInput): Promise<Profile> {
  const file = await collectBytes(input, LIMITS.runBytes);
  const firstBlock = file.indexOf('\n') + 1;
  const version = checkVersion(file.toString('latin1', SIGNATURE.length, firstBlock - 1));
  const blocks = await readBlocks(file.subarray(firstBlock), input.signal);
  const header = MIGRATIONS.slice(version - 1).reduce(
    (older, migration) => parsed(migration, older),
    parseHeader(blocks[0]),
  );
  const profile = parsed(headerSchema(blocks), header);
  const fault = findFault(profile);
  if (fault) {
    throw damagedRun(`its ${fault} do not add up`);
  }
  return profile;
}

function parsed<Output>(schema: v.GenericSchema<unknown, Output>, header: unknown): Output {
  const result = v.safeParse(schema, header, { abortEarly: true });
  if (!result.success) {
    throw damagedRun(`${v.getDotPath(result.issues[0]) ?? 'its header'} cannot be read`);
  }
  return result.output;
}

function checkVersion(version: string): number {
  if (!/^[1-9]\d{0,8}$/.test(version)) {
    throw damagedRun('it has no version');
  }
  if (Number(version) > VERSION) {
    throw new InputError(
      `This run has format version ${version}, and this Heatline reads up to version ${VERSION}; ` +
        'update Heatline to open it.',
    );
  }
  return Number(version);
}

function parseHeader(block: Buffer): unknown {
  try {
    return JSON.parse(block.toString());
  } catch {
    throw damagedRun('its header is not JSON');
  }
}
