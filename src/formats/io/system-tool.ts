import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';

/**
 * The full path of a tool that Heatline runs for itself, such as `nm` or `git`.
 *
 * A bare name must never be started: Windows looks for it in the working folder first, and so does
 * any system whose PATH has a relative entry. That folder may be a workspace that no one trusts.
 */
export function findSystemTool(name: string): string | undefined {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  for (const folder of [...systemFolders(), ...onPath].filter((entry) => isAbsolute(entry))) {
    const path = which.sync(join(folder, name), { nothrow: true, pathExt: '.exe' });
    if (path) {
      return path;
    }
  }
  return undefined;
}

/** Windows' own tools are found even if the PATH has lost their folders. */
function systemFolders(): string[] {
  const { SystemRoot } = process.env;
  if (process.platform !== 'win32' || !SystemRoot) {
    return [];
  }
  const system = join(SystemRoot, 'System32');
  return [system, join(system, 'WindowsPowerShell', 'v1.0')];
}
