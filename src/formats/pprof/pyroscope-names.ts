import type { PprofFrame } from './pprof-tables';

/** Pyroscope's Node agent renames a function to `PATH:NAME:LINE`. The path may be empty. */
const RENAMED = /^((?:node:|[a-z]+:(?=[\\/]))?[^:]*):(.+):\d+$/i;
/** What its option `shortenPaths` leaves of a dependency's path, such as `lodash/fp.js`. */
const PATH_IN_PACKAGE = /^[@\w][^:]*[\\/][^:]*$/;

/** Most names must fit, not all: Pyroscope does not rename a function whose name has a colon. */
export function isFromPyroscope(calls: PprofFrame[]): boolean {
  return 2 * calls.filter(({ name }) => RENAMED.test(name)).length > calls.length;
}

/** The call under its own name. With `stripFilenames`, only the name says where it is. */
export function withoutPyroscopeName(call: PprofFrame): PprofFrame {
  const [, path, name] = RENAMED.exec(call.name) ?? [];
  if (name === undefined) {
    return call;
  }
  const file = call.file || (PATH_IN_PACKAGE.test(path) ? `node_modules/${path}` : path);
  return { ...call, name, file };
}
