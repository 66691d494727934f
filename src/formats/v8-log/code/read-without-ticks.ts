import { createReadStream } from 'node:fs';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { CodeTracker } from './code-tracker';
import { RecordSplitter } from '../records/record-splitter';

/** Reads only the code of a log, for a collector that takes its samples by other means. */
export async function readWithoutTicks(
  path: string,
  builder: ProfileBuilder,
): Promise<CodeTracker> {
  const log = new CodeTracker(builder);
  const splitter = new RecordSplitter((record) => log.read(record.text(), record));
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    splitter.write(chunk);
  }
  return log;
}
