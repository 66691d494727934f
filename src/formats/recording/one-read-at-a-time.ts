import type { RecordingReader } from './recording-reader';

/** Makes reads take turns. Two at once would add the same samples twice. */
export function oneReadAtATime(reader: RecordingReader): RecordingReader {
  let lastRead: Promise<unknown> = Promise.resolve();
  return {
    read(progress) {
      const profile = lastRead.then(() => reader.read(progress));
      lastRead = profile.catch(() => undefined);
      return profile;
    },
  };
}
