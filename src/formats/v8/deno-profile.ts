/**
 * Deno moves each function to its place in the original file, but leaves the function's ticks on
 * the lines of the compiled code. Where that code is at hand, the functions are moved back into it,
 * and the profile reads like any other of compiled code. Elsewhere the ticks are dropped.
 */
import { posix } from 'node:path';
import { ownerOfScript } from '../../model/categories';
import type { ProfileBuilder } from '../../model/profile-builder';
import { listOfNames } from '../../model/list-of-names';
import type { CallFrame } from './call-frame';
import type { V8Profile } from './v8-profile';

const COMPILED_FILE = /^(file|https?):.*\.([cm]?ts|[jt]sx)$/;

/** A short profile may have none of Deno's scripts, but one from Node always has some of Node's. */
export function isFromDeno({ callFrames }: V8Profile): boolean {
  const has = (prefix: string): boolean => callFrames.some(({ url }) => url.startsWith(prefix));
  const hasCompiledFile = (): boolean =>
    callFrames.some(({ url }) => url.startsWith('file:') && COMPILED_FILE.test(url));
  return has('ext:') || (!has('node:') && hasCompiledFile());
}

/** Gives the text that ran, by URL, for the scripts whose functions it has moved back. */
export async function mendDenoProfile(
  profile: V8Profile,
  builder: ProfileBuilder,
): Promise<Map<string, string>> {
  const { readCompiledCode } = await import('./deno-cache');
  const firstTicks = firstTickLines(profile);
  const bundled = bundledUrls(profile.callFrames);
  const texts = new Map<string, string>();
  const withoutLines = new Set<string>();
  for (const [url, callFrames] of framesOfFiles(profile.callFrames)) {
    const isCompiled = COMPILED_FILE.test(url);
    const code = isCompiled ? await readCompiledCode(url) : undefined;
    const moved = callFrames.map((frame) => (isCompiled ? code?.moveBack(frame) : frame));
    // A tick above its function shows that other code ran, such as a build with a map of its own.
    const fits = moved.every(
      (frame, index) => frame && frame.lineNumber < (firstTicks.get(callFrames[index]) ?? Infinity),
    );
    if (!fits || bundled.has(url)) {
      withoutLines.add(url);
      callFrames.filter(isTopLevel).forEach((frame) => (frame.lineNumber = 0));
    } else if (code) {
      texts.set(url, code.text);
      callFrames.forEach((frame, index) => Object.assign(frame, moved[index]));
    }
  }
  profile.dropTicksOf(({ url }) => withoutLines.has(url));
  warnOfFiles([...withoutLines], builder);
  return texts;
}

/** The line says nothing here: Deno moves the top level to the first line that compiles to code. */
function isTopLevel({ functionName, columnNumber }: CallFrame): boolean {
  return functionName === '' && columnNumber === 0;
}

function framesOfFiles(callFrames: CallFrame[]): Map<string, CallFrame[]> {
  const files = new Map<string, CallFrame[]>();
  for (const frame of callFrames.filter(({ url }) => /^(file|https?):/.test(url))) {
    const frames = files.get(frame.url) ?? [];
    frames.push(frame);
    files.set(frame.url, frames);
  }
  return files;
}

/** The lowest line, counted from 1, among the ticks of each function that has any. */
function firstTickLines(profile: V8Profile): Map<CallFrame, number> {
  const lines = new Map<CallFrame, number>();
  profile.forEachTick((callFrame, tick) => {
    const line = profile.tickLine.get(tick);
    lines.set(callFrame, Math.min(line, lines.get(callFrame) ?? line));
  });
  return lines;
}

/** Files that share one script were bundled. */
function bundledUrls(callFrames: CallFrame[]): Set<string> {
  const urlOfScript = new Map<string, string>();
  const bundled = new Set<string>();
  for (const { scriptId, url } of callFrames) {
    const other = urlOfScript.get(scriptId) ?? url;
    urlOfScript.set(scriptId, other);
    if (other !== url) {
      bundled.add(url).add(other);
    }
  }
  return bundled;
}

function warnOfFiles(urls: string[], builder: ProfileBuilder): void {
  const own = urls.filter((url) => ownerOfScript({ url }).category === 'own');
  if (own.length > 0) {
    builder.warn(
      `Deno gives the lines of compiled code, and that of ${listOfNames(own.map((url) => posix.basename(url)))} ` +
        'is not in its cache here, so heat is shown by function only; let Deno run the sources ' +
        'themselves, and open the profile on that machine, with the same DENO_DIR.',
    );
  }
}
