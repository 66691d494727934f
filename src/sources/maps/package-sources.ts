import { ignoresCase, isAbsolutePath, pathStyleOf, segmentsOf } from '../paths/locations';

/** Up to a package's name. A folder such as `node_modules/.vite` holds code made from the user's. */
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+(?=[\\/])/;
const TOOL_FOLDER = /[\\/]\.[^\\/]*$/;

/**
 * A package's map often names sources as they lay on its publisher's machine. Taken as it stands,
 * `../src/sql.ts` in `node_modules/orm/sql.js.map` would be in a package called `src`, and one more
 * `..` would make it the user's own code. It becomes `node_modules/orm/src/sql.ts`.
 */
export function keptInPackage(source: string, generated: string): string {
  const folder = isAbsolutePath(generated) ? PACKAGE_FOLDER.exec(generated)?.[0] : undefined;
  if (folder === undefined || TOOL_FOLDER.test(folder)) {
    return source;
  }
  const [ofFolder, ofSource] = [segmentsOf(folder), segmentsOf(source)];
  const fold = (segment = ''): string => (ignoresCase(folder) ? segment.toLowerCase() : segment);
  const firstDifference = ofFolder.findIndex(
    (segment, depth) => fold(segment) !== fold(ofSource[depth]),
  );
  return firstDifference < 0 || ofSource.length <= firstDifference
    ? source
    : pathStyleOf(folder).join(folder, ...ofSource.slice(firstDifference));
}
