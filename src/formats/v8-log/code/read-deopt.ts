import type { Deopt, FrameIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { AddressMap } from './address-map';
import type { LogRecord } from '../records/log-record';
import type { FunctionCode } from './compiled-code';

/** V8 also leaves optimised code in order to enter better code, which is no setback. */
const TIER_CHANGE = /\bOSR/;
/** The end of `<mix.js:17:9> inlined at <main.js:6:9>,wrong map`. */
const OUTERMOST_PLACE_AND_REASON = /(?::(\d{1,9}):(\d{1,9}))?>,([^>]*)$/;

/** Reads the rest of a `code-deopt` record. Its time is on the log's clock. */
export function readDeopt(
  record: LogRecord,
  codes: AddressMap,
  builder: ProfileBuilder,
): Omit<Deopt, 'thread'> | undefined {
  const time = record.integer() / 1000;
  record.integer(); // The code's size.
  const code = codes.find(record.address())?.code;
  const inlining = record.integer();
  const offset = record.integer();
  const kind = record.text();
  const [, line, column, given = ''] =
    OUTERMOST_PLACE_AND_REASON.exec(record.rest().toString()) ?? [];
  if (code?.kind !== 'function' || TIER_CHANGE.test(given)) {
    return undefined;
  }
  const frame = code.exactFrame({ offset, inlining }) ?? frameAt(code, line, column, builder);
  const reason = given === '' || given === '(unknown)' ? kind : given.replaceAll('\\x2C', ',');
  return { frame, time, reason };
}

/** Without a position table, the place is the record's own, in the function that was compiled. */
function frameAt(
  code: FunctionCode,
  line: string | undefined,
  column: string | undefined,
  builder: ProfileBuilder,
): FrameIndex {
  const position = { line: Number(line ?? 0), column: Number(column ?? 0), tier: code.tier };
  return builder.frames.add(code.func.index, position);
}
