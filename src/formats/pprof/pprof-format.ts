import { Profile as Pprof } from 'pprof-format';
import { InputError } from '../../model/input-error';
import { collectBytes } from '../collect-bytes';
import type { Format } from '../format';
import { LIMITS } from '../limits';
import { addPprof } from './add-pprof';

const VARINT = 0;
const LENGTH_DELIMITED = 2;
/** The fields of `Profile` in profile.proto, by how they are written. Comments can be either. */
const FIELDS = new Map([
  [VARINT, [7, 8, 9, 10, 12, 13, 14, 15]],
  [LENGTH_DELIMITED, [1, 2, 3, 4, 5, 6, 11, 13]],
]);
const TELLING_FIELDS = 3;

export const pprofFormat: Format = {
  name: 'pprof',
  recognises: (head) => startsWithProfileFields(head) && head.some((byte) => byte < 0x09),

  async read({ path, chunks }, builder) {
    const bytes = await collectBytes(chunks, LIMITS.pprofBytes);
    const damaged = (fault: string): InputError =>
      new InputError(`${path} is a damaged or incomplete pprof file (${fault}); copy it again.`);
    let pprof: Pprof;
    try {
      pprof = Pprof.decode(bytes);
    } catch {
      throw damaged('it cannot be decoded');
    }
    addPprof(pprof, builder, damaged);
  },
};

/** Protobuf has no signature, and writers differ in which field they start with. */
function startsWithProfileFields(head: Uint8Array): boolean {
  let position = 0;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; position < head.length; weight *= 128) {
      const byte = head[position++];
      value += (byte % 128) * weight;
      if (byte < 128) {
        break;
      }
    }
    return value;
  };
  let fields = 0;
  for (; position < head.length && fields < 10 * TELLING_FIELDS; fields++) {
    const tag = varint();
    if (!FIELDS.get(tag % 8)?.includes(Math.floor(tag / 8))) {
      return false;
    }
    const value = varint();
    position += tag % 8 === LENGTH_DELIMITED ? value : 0;
  }
  return fields >= TELLING_FIELDS;
}
