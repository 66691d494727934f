import { basename } from 'node:path';
import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import type { ProfileBuilder } from '../model/profile-builder';
import type { Progress } from '../model/progress';
import { withContent, type ContentEvents } from './io/file-content';
import { NotAProfile, type Format } from './format';
import { isRunFile } from './run-file/layout';
import { describeLookAlike, describeOtherKind } from './unread-kinds';
import { heapProfileFormat } from './v8/heap-profile-format';
import { v8JsonFormat } from './v8/v8-json-format';

/** The formats, in the order they are tried. Each loads only if those before it did not match. */
async function* formats(): AsyncGenerator<Format> {
  yield heapProfileFormat;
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
  let isCutOff = false;
  const events: ContentEvents = {
    signal: progress.signal,
    onRead: (fraction) => progress.onProgress?.(`Reading ${name}`, fraction),
    onCutOffZip() {
      isCutOff = true;
      builder.warnOfLoss(`${name} is incomplete; only what comes before that is shown.`);
    },
  };
  return withContent(path, events, async ({ head, chunks }, fileBytes) => {
    const input = { ...progress, path, chunks, fileBytes };
    if (isRunFile(head)) {
      const { readRun } = await import('./run-file/read-run');
      return readRun(input);
    }
    const lookAlike = describeLookAlike(head);
    if (lookAlike) {
      throw new InputError(`${path} ${lookAlike}.`);
    }
    const tried = [];
    for await (const format of formats()) {
      if (format.recognises(head)) {
        await format.read(input, builder);
        return undefined;
      }
      tried.push(format.name);
    }
    if (isCutOff) {
      throw new InputError(`${path} is incomplete and has no sample to save; copy it again.`);
    }
    throw new NotAProfile(`${path} ${describeOtherKind(head) ?? whyUnreadable(head, tried)}.`);
  });
}

function whyUnreadable(head: Uint8Array, formatNames: string[]): string {
  const start = Buffer.from(head).toString('hex', 0, 4);
  if (new TextDecoder().decode(head).trim() === '') {
    return 'is empty; record the profile again, and let the program end normally';
  }
  // UTF-16 starts with a byte order mark, or has a zero byte beside its first `{` or `[`.
  if (/^(fffe|feff|[57]b00|00[57]b)/.test(start)) {
    return 'is encoded as UTF-16; save it as UTF-8';
  }
  return `is not a profile that Heatline reads; it opens these: .heatline run, ${formatNames.join(', ')}`;
}
