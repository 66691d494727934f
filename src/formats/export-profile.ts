import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Profile } from '../model/profile';
import { encodeCpuProfile } from './v8/encode-cpu-profile';
import { writeAtomically } from './io/write-atomically';

/** Writes all samples of the first measurement, so cut `profile` to the selection first. */
export async function exportProfile(
  profile: Profile,
  format: 'cpuprofile' | 'pprof',
  path: string,
): Promise<void> {
  const [measurement] = profile.measurements;
  if (format === 'cpuprofile') {
    return writeAtomically(path, encodeCpuProfile(profile, measurement));
  }
  const { encodePprof } = await import('./pprof/encode-pprof');
  const bytes = Buffer.concat([...encodePprof(profile, measurement)]);
  await writeAtomically(path, await promisify(gzip)(bytes));
}
