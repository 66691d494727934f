import { Tier } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { CodeTracker } from '../code/code-tracker';
import { UNLOGGED_SUFFIX } from './log-name';
import { flagNameOf } from '../v8-versions';

/** Puts in the run which Node wrote a log, and which of its compilers were off. */
export function describeNode(builder: ProfileBuilder, { mark }: CodeTracker): void {
  if (!mark || mark.isStarter) {
    return;
  }
  builder.run.nodeVersion ??= mark.nodeVersion;
  builder.run.nodeFlags ??= mark.nodeFlags;
  const tiers = [Tier.Sparkplug, Tier.Maglev]
    .filter((tier) => mark.nodeFlags.includes(`--no-${flagNameOf(tier)}`))
    .map((tier) => Tier[tier]);
  if (tiers.length > 0) {
    builder.run.tiersTurnedOff = [...new Set([...(builder.run.tiersTurnedOff ?? []), ...tiers])];
  }
}

/** `files` are the names in a recording's folder. */
export function warnOfUnloggedProcesses(builder: ProfileBuilder, files: string[]): void {
  for (const file of files.filter((name) => name.endsWith(UNLOGGED_SUFFIX))) {
    builder.warn(
      `${file.slice(0, -UNLOGGED_SUFFIX.length)} is not in this run, because its Node was ` +
        'started out of reach of the profiling flags, such as by its full path in a shell script; ' +
        'call it as `node` there, or use the default collector.',
    );
  }
}
