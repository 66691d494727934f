/** The last guard: a run tells which files it ran, whatever led it to them. */
import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Profile } from '../model/profile';
import { locationOfUrl } from '../sources/paths/locations';
import { SIDE_NAMES, type SideCopy } from './copy-sides';
import { isInDependencies, isWithin } from './paths';
import type { Versions } from './versions';

export interface Isolation {
  versions: Versions;
  scratch: string;
  /** When the sides were built, in milliseconds since 1970. */
  prepared?: { from: number; to: number };
}

/** One sentence, if a side ran code that is not its own. */
export function explainForeignCode(
  { scripts }: Profile,
  copy: SideCopy,
  { versions, scratch, prepared }: Isolation,
): string | undefined {
  const files = scripts
    .map(({ url }) => locationOfUrl(url))
    .filter((path) => isAbsolute(path) && !isWithin(path, __dirname));
  const outside = files.filter((path) => !isWithin(path, copy.folder));
  const side = `The ${SIDE_NAMES[copy.side]}`;

  const ofOtherSide = outside.find((path) => isWithin(path, scratch));
  const built = ofOtherSide ?? outside.find((path) => wasWrittenDuring(path, prepared));
  if (built) {
    return `${side} ran ${built}, which both sides build; make the build write inside the project.`;
  }
  const own = outside.filter((path) => !isInDependencies(path));
  const ofWorkingTree = own.find((path) => isOfWorkingTree(path, versions));
  if (ofWorkingTree && copy.side === 'base') {
    return `${side} ran ${ofWorkingTree} of the working tree; load that file by a relative path, so that each side finds its own.`;
  }
  if (own.length > 0 && outside.length === files.length) {
    return `${side} ran ${own[0]} and no file of its own, so both sides would run the same code; give a command that runs the project's files.`;
  }
  return undefined;
}

function wasWrittenDuring(path: string, span: Isolation['prepared']): boolean {
  const written = span && statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return span !== undefined && written !== undefined && span.from <= written && written <= span.to;
}

/** The baseline's folder can lie inside the working tree. */
function isOfWorkingTree(path: string, { root, baseline }: Versions): boolean {
  const isBaselineInside = 'folder' in baseline && isWithin(baseline.folder, root);
  return isWithin(path, root) && !(isBaselineInside && isWithin(path, baseline.folder));
}
