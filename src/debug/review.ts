/** What the editor makes of a recording before it is saved. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LaunchAttributes } from '../protocol/debug';
import type { Review } from '../record/recording';

const NOTHING_SAMPLED = 'No Node.js process was sampled.';

/** A command that ran no Node.js program is not worth a row in the list. */
export function reviewLaunch({ script }: LaunchAttributes, cwd: string): Review {
  return (profile, { exitCode, stopped }) => {
    if (profile.threads.length === 0) {
      return exitCode === 0 || stopped
        ? (profile.warnings.at(0) ?? NOTHING_SAMPLED)
        : `The command failed with exit code ${exitCode} before any Node.js code was sampled.`;
    }
    const packageFolder = script ? nearestPackageFolder(cwd) : undefined;
    if (packageFolder === undefined || packageFolder === cwd) {
      return profile;
    }
    const warning = `The script ran in ${packageFolder}, not in ${cwd}: a script always runs beside its package.json.`;
    return { ...profile, warnings: [...profile.warnings, warning] };
  };
}

function nearestPackageFolder(folder: string): string | undefined {
  if (existsSync(join(folder, 'package.json'))) {
    return folder;
  }
  return dirname(folder) === folder ? undefined : nearestPackageFolder(dirname(folder));
}
