import type { Profile } from '../model/profile';
import { readSourceFile } from './disk';
import { locationOfUrl } from './locations';

/** Adds to a fresh recording what it needs from the disk to be read later or elsewhere. */
export function captureSources(profile: Profile): Promise<Profile> {
  const scripts = profile.scripts.map((script) => ({
    ...script,
    text: script.text ?? readSourceFile(locationOfUrl(script.url)),
  }));
  return Promise.resolve({ ...profile, scripts });
}
