import { basename } from 'node:path';
import type { Profile } from '../model/profile';
import type { ProfileBuilder } from '../model/profile-builder';
import type { Progress } from '../model/progress';
import { withContent, type ContentEvents } from './file-content';
import { NotAProfile, type Format } from './format';
import { isRunFile } from './run-file/layout';
import { v8JsonFormat } from './v8/v8-json-format';

/** The first that recognises a file reads it. Those after it, and their libraries, never load. */
async function* formats(): AsyncGenerator<Format> {
  yield v8JsonFormat;
  yield (await import('./pprof/pprof-format')).pprofFormat;
  yield (await import('./v8-log/v8-log-format')).v8LogFormat;
  yield (await import('./vtune/vtune-format')).vtuneFormat;
}

/** Adds a profile to `builder`. A run is a whole profile already, and is returned instead. */
export function readFileInto(
  builder: ProfileBuilder,
  path: string,
  progress: Progress,
): Promise<Profile | undefined> {
  const name = basename(path);
  const events: ContentEvents = {
    signal: progress.signal,
    onRead: (fraction) => progress.onProgress?.(`Reading ${name}`, fraction),
    onCutOffZip: () => builder.warn(`${name} is incomplete; only what comes before that is shown.`),
  };
  return withContent(path, events, async ({ head, chunks }, fileBytes) => {
    if (isRunFile(head)) {
      const { readRun } = await import('./run-file/read-run');
      return readRun(chunks, progress.signal);
    }
    const tried = [];
    for await (const format of formats()) {
      if (format.recognises(head)) {
        await format.read({ ...progress, path, chunks, fileBytes }, builder);
        return undefined;
      }
      tried.push(format.name);
    }
    throw new NotAProfile(`${path} ${whyUnreadable(head, tried)}.`);
  });
}

function whyUnreadable(head: Uint8Array, formatNames: string[]): string {
  const start = Buffer.from(head).toString('hex', 0, 4);
  if (new TextDecoder().decode(head).trim() === '') {
    return 'is empty; record the profile again, and let the program end normally';
  }
  // A byte order mark, or a `{` or `[` beside a zero.
  if (/^(fffe|feff|[57]b00|00[57]b)/.test(start)) {
    return 'is encoded as UTF-16; save it as UTF-8';
  }
  if (start === '504b0304') {
    return 'is a ZIP archive; unpack it and open what is inside';
  }
  return `is not a profile; Heatline opens these: .heatline run, ${formatNames.join(', ')}`;
}
