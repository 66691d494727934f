import { Tier } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { CodeLog } from './code-log';
import { UNLOGGED_SUFFIX } from './log-name';
import { flagNameOf } from './v8-versions';

/** Puts in the run which Node wrote a log, and which of its compilers were off. */
export function describeNode(builder: ProfileBuilder, { mark, dialect }: CodeLog): void {
  if (!mark || mark.isLauncher) {
    return;
  }
  builder.run.nodeVersion ??= mark.nodeVersion;
  builder.run.nodeFlags ??= mark.nodeFlags;
  const tiers = dialect.tiersWithoutPositions
    .filter((tier) => mark.nodeFlags.includes(`--no-${flagNameOf(tier)}`))
    .map((tier) => Tier[tier]);
  if (tiers.length > 0) {
    const [compilers, they] =
      tiers.length > 1 ? ['compilers were', 'them'] : ['compiler was', 'it'];
    builder.warn(
      `V8's ${tiers.join(' and ')} ${compilers} turned off, because Node ${mark.nodeVersion} ` +
        `logs no lines for ${they}, so warm code ran slower than usual; ` +
        `the option to keep all tiers leaves ${they} on.`,
    );
  }
}

/** `files` are the names in a recording's folder. */
export function warnOfUnloggedProcesses(builder: ProfileBuilder, files: string[]): void {
  for (const file of files.filter((name) => name.endsWith(UNLOGGED_SUFFIX))) {
    builder.warn(
      `${file.slice(0, -UNLOGGED_SUFFIX.length)} is not in this run, because its Node was ` +
        'started out of reach of the profiling flags, such as by its full path in a shell script; ' +
        'call it as `node` there, or use the inspector collector.',
    );
  }
}
