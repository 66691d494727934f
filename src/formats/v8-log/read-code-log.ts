import { createReadStream } from 'node:fs';
import type { ProfileBuilder } from '../../model/profile-builder';
import { CodeLog } from './code-log';
import { RecordSplitter } from './record-splitter';

/** Reads only the code of a log, for a collector that takes its samples by other means. */
export async function readCodeLog(path: string, builder: ProfileBuilder): Promise<CodeLog> {
  const log = new CodeLog(builder);
  const splitter = new RecordSplitter((record) => log.read(record.text(), record));
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    splitter.write(chunk);
  }
  return log;
}
