import { Profile as Pprof } from 'pprof-format';
import { InputError } from '../../model/input-error';
import { collectBytes } from '../io/collect-bytes';
import type { Format } from '../format';
import { LIMITS, overLimit } from '../limits';
import { addPprof } from './add-pprof';

const VARINT = 0;
const LENGTH_DELIMITED = 2;
/** The fields of `Profile` in profile.proto, by how they are written. Comments can be either. */
const FIELDS = new Map([
  [VARINT, [7, 8, 9, 10, 12, 13, 14, 15]],
  [LENGTH_DELIMITED, [1, 2, 3, 4, 5, 6, 11, 13]],
]);
const TELLING_FIELDS = 4;

export const pprofFormat: Format = {
  name: 'pprof',
  // Protobuf has no signature, and writers differ in which field they start with.
  recognises: (head) =>
    walkFields(head, TELLING_FIELDS).fields === TELLING_FIELDS && head.some(isControlByte),

  async read(input, builder) {
    const { path } = input;
    const bytes = await collectBytes(input, LIMITS.pprofBytes);
    const damaged = (fault: string): InputError =>
      new InputError(`${path} is a damaged or incomplete pprof file (${fault}); copy it again.`);
    const { fields, end } = walkFields(bytes, LIMITS.pprofEntries + 1);
    if (fields > LIMITS.pprofEntries) {
      throw overLimit(`has more than ${LIMITS.pprofEntries / 1e6} million entries in this format`);
    }
    // The decoder does not notice a last field that is cut off, so check for that here.
    if (end > bytes.length) {
      throw damaged('it ends in the middle of a field');
    }
    let pprof: Pprof;
    try {
      pprof = Pprof.decode(bytes);
    } catch {
      throw damaged('it cannot be decoded');
    }
    addPprof(pprof, path, builder, damaged);
  },
};

/** Protobuf has such bytes and text has none, which keeps text from passing for protobuf. */
function isControlByte(byte: number): boolean {
  return byte < 0x09;
}

/** Steps over at most `most` fields of a `Profile`, and stops at anything else. */
function walkFields(bytes: Uint8Array, most: number): { fields: number; end: number } {
  let position = 0;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = bytes.at(position++) ?? 0;
      value += (byte % 128) * weight;
      if (byte < 128) {
        return value;
      }
    }
  };
  let fields = 0;
  for (; position < bytes.length && fields < most; fields++) {
    const tag = varint();
    if (!FIELDS.get(tag % 8)?.includes(Math.floor(tag / 8))) {
      break;
    }
    const value = varint();
    position += tag % 8 === LENGTH_DELIMITED ? value : 0;
  }
  return { fields, end: position };
}
