/**
 * A location is where a file was on the machine that ran it: a path in that machine's own style,
 * or a URL or name if it was no file. Nothing here depends on the machine that reads the profile.
 */
import { posix, win32, type PlatformPath } from 'node:path';
import { unescape } from 'node:querystring';
import { packageOf } from '../../model/categories';

const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;
/** A URL's scheme. It needs two characters or more, so that the drive in `C:\a.js` is not one. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;
const FILE_URL = /^file:(?:\/\/([^/]*))?(\/[^?#]*)/i;
const URL_WITH_PATH = /^[a-z][a-z\d+.-]+:\/\/[^/]*(\/.*)/i;
/** Such as `lib/a.js`, but not `[eval]` or, in an old Node, `internal/util.js`. */
const RELATIVE_PATH = /^(?!internal\/)[^<>[\]]+\.\w+$/;

export function isAbsolutePath(location: string): boolean {
  return location.startsWith('/') || WINDOWS_PATH.test(location);
}

export function pathStyleOf(location: string): PlatformPath {
  return WINDOWS_PATH.test(location) ? win32 : posix;
}

export function locationOfUrl(url: string): string {
  const fileUrl = FILE_URL.exec(url);
  if (!fileUrl) {
    return isAbsolutePath(url) ? normalisePath(url) : url;
  }
  const [, host, escapedPath] = fileUrl;
  const path = unescape(escapedPath);
  if (/^[a-z]:$/i.test(host ?? '')) {
    return normalisePath(host + path);
  }
  return normalisePath(host && host !== 'localhost' ? `\\\\${host}${path}` : path);
}

function normalisePath(path: string): string {
  const withDrive = path.replace(/^\/?([a-z]):(?=[\\/])/i, (_, drive: string) => {
    return `${drive.toUpperCase()}:`;
  });
  return pathStyleOf(withDrive).normalize(withDrive);
}

/** Where a reference in the file at `base` leads, such as its map or one of a map's sources. */
export function resolveLocation(reference: string, base: string): string {
  if (SCHEME.test(reference) || isAbsolutePath(reference)) {
    return locationOfUrl(reference);
  }
  const relative = reference.replaceAll('\\', '/');
  if (URL_WITH_PATH.test(base) && URL.canParse(relative, base)) {
    return new URL(relative, base).href;
  }
  const style = pathStyleOf(base);
  return style.join(style.dirname(base), relative);
}

/** The folders and the file name that a location ends in; none if it cannot stand for a file. */
export function segmentsOf(location: string): string[] {
  let path = location;
  if (SCHEME.test(location)) {
    path = location.startsWith('wasm:')
      ? ''
      : (URL_WITH_PATH.exec(plainLocation(location))?.[1] ?? '');
  } else if (!isAbsolutePath(location) && !RELATIVE_PATH.test(location)) {
    return [];
  }
  return path.split(/[\\/]/).filter((segment) => !['', '.', '..'].includes(segment));
}

/** A URL without its query and escapes. Any other location is plain already. */
export function plainLocation(location: string): string {
  return SCHEME.test(location) ? unescape(location.replace(/[?#].*/, '')) : location;
}

export function baseNameOf(location: string): string {
  // A `data:` URL is the whole text of a module.
  return segmentsOf(location).at(-1) ?? (location.startsWith('data:') ? '(data URL)' : location);
}

export function isDependency(location: string): boolean {
  return packageOf(location) !== undefined;
}

/** How many segments two paths share at their ends. */
export function sharedSuffixLength(a: string[], b: string[], ignoreCase: boolean): number {
  const fold = (segment = ''): string => (ignoreCase ? segment.toLowerCase() : segment);
  const limit = Math.min(a.length, b.length);
  let length = 0;
  while (length < limit && fold(a.at(-1 - length)) === fold(b.at(-1 - length))) {
    length++;
  }
  return length;
}

/** Windows takes a path in any letter case. */
export function ignoresCase(location: string): boolean {
  return WINDOWS_PATH.test(location);
}

/** Such a file normally runs uncompiled, so its text on disk has the lines that ran. */
export function isJavaScriptFile(location: string): boolean {
  return /\.[cm]?js$/.test(location);
}
