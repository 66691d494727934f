import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Profile } from '../model/profile';
import { encodeCpuProfile } from './v8/encode-cpu-profile';
import { writeAtomically } from './write-atomically';

/** Writes all of `profile`'s samples, so cut it to the selection first. */
export async function exportProfile(
  profile: Profile,
  format: 'cpuprofile' | 'pprof',
  path: string,
): Promise<void> {
  if (format === 'cpuprofile') {
    return writeAtomically(path, encodeCpuProfile(profile));
  }
  const { encodePprof } = await import('./pprof/encode-pprof');
  await writeAtomically(path, await promisify(gzip)(Buffer.concat([...encodePprof(profile)])));
}
