import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Profile } from '../model/profile';
import { encodePprof } from './pprof/encode-pprof';
import { encodeCpuProfile } from './v8/encode-cpu-profile';
import { writeAtomically } from './write-atomically';

/** Writes all of `profile`'s samples, so cut it to the selection first. */
export async function exportProfile(
  profile: Profile,
  format: 'cpuprofile' | 'pprof',
  path: string,
): Promise<void> {
  const content =
    format === 'pprof'
      ? await promisify(gzip)(Buffer.concat([...encodePprof(profile)]))
      : encodeCpuProfile(profile);
  await writeAtomically(path, content);
}
