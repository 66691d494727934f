import escapeStringRegexp from 'escape-string-regexp';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { isNodeExecutable } from '../record/command/find-program';
import type { Invocation } from '../record/launchers/launcher';
import { withoutRepository } from './git';
import { isWithin, movedPath } from './paths';
import type { Versions } from './versions';

/** A home folder can be a repository, and a temporary folder can be in one. They stay as they are. */
const KEPT_VARIABLES = /^(HOME|USERPROFILE|TMPDIR|TEMP|TMP|XDG_\w+)$/i;

/** The user's command as it runs in a copy: whatever named the working tree now names the copy. */
export function invocationIn(
  copy: string,
  { command, cwd, env }: Invocation,
  versions: Versions,
): Invocation {
  const roots = spellingsOfRoot(versions, cwd);
  const spellings = roots.flatMap((root) => [root, root.replaceAll('\\', '/')]);
  // Not within a longer path: `/app` is in neither `/srv/app` nor `/app-old`.
  const anyRoot = new RegExp(
    `(?<![\\w.~-])(${spellings.map(escapeStringRegexp).join('|')})(?![\\w.-])`,
    process.platform === 'win32' ? 'gi' : 'g',
  );
  const moved = (text: string): string => text.replace(anyRoot, () => copy);
  // A variable can name a tool or data that git ignores, and which is then not in the copy.
  const movedIfThere = (text: string): string =>
    isAbsolute(text) && !existsSync(moved(text)) ? text : moved(text);
  const variables = Object.entries(withoutRepository(env)).map(([name, value]) => [
    name,
    KEPT_VARIABLES.test(name) ? value : value?.split(delimiter).map(movedIfThere).join(delimiter),
  ]);

  const [program, ...args] = command;
  const folder = movedPath(versions.cwd, versions.root, copy);
  // The baseline may be older than the folder, or git may ignore it. The program will say so.
  mkdirSync(folder, { recursive: true });
  return {
    command: [isNodeExecutable(program) ? program : moved(program), ...args.map(moved)],
    cwd: folder,
    env: Object.fromEntries(variables) as NodeJS.ProcessEnv,
  };
}

/** The user may have reached the working tree through a link. */
function spellingsOfRoot({ root, cwd }: Versions, givenCwd: string): string[] {
  const given = join(givenCwd, relative(cwd, root));
  const isRoot = existsSync(given) && realpathSync.native(given) === root;
  return isRoot && !isWithin(given, root) ? [given, root] : [root];
}
