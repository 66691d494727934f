/** Bun writes a `.cpuprofile` from JavaScriptCore's sampler, which differs from V8's. */
import type { ProfileBuilder } from '../../model/profile-builder';
import { PROGRAM_NAME, type CallFrame } from './call-frame';
import type { V8Profile } from './v8-profile';

const BUN_SCRIPT = /^(bun|internal):/;
const MODULE_NAME = '(module)';
/** The column of the function that Bun wraps a CommonJS module in: just after `(function`. */
const WRAPPER_COLUMN = 9;
/** The year 2001 in microseconds. Bun counts from 1970, and V8 from the machine's start. */
const EARLIEST_DATE = 1e15;

export function isFromBun({ callFrames, startTime }: V8Profile): boolean {
  const isNamed = (name: string): boolean =>
    callFrames.some(({ functionName }) => functionName === name);
  if (isNamed(MODULE_NAME) || callFrames.some(({ url }) => BUN_SCRIPT.test(url))) {
    // Heatline's export of such a profile needs no mending. It starts at 0, marked or not.
    return startTime !== 0;
  }
  return (startTime ?? 0) > EARLIEST_DATE && !isNamed(PROGRAM_NAME);
}

/**
 * Takes out the lines, as JavaScriptCore gives a tick the line of the last call before it: of three
 * loops that do 10, 30 and 60% of the work, the first gets 99%.
 */
export function mendBunProfile(profile: V8Profile, builder: ProfileBuilder): void {
  // Versions of Bun that write no ticks give a call frame the sampled position, not the function's
  // start.
  const hasFunctionStarts = profile.tickLine.length > 0;
  for (const callFrame of profile.callFrames) {
    if (isModule(callFrame)) {
      Object.assign(callFrame, { functionName: '', lineNumber: 0, columnNumber: 0 });
    } else if (!hasFunctionStarts) {
      Object.assign(callFrame, { lineNumber: -1, columnNumber: -1 });
    }
  }
  profile.dropTicksOf(() => true);
  builder.warn(
    'Bun puts samples on the line of an earlier call, so heat is shown by function only; ' +
      'record the program under Node to get lines.',
  );
}

function isModule({ functionName, url, lineNumber, columnNumber }: CallFrame): boolean {
  const isWrapper = functionName === '' && lineNumber === 0 && columnNumber === WRAPPER_COLUMN;
  return url !== '' && (functionName === MODULE_NAME || isWrapper);
}
