import { basename } from 'node:path';
import { InputError } from '../../model/input-error';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { Format, FormatInput } from '../format';
import { parseLogName } from './folder/log-name';
import { damageWarnings, LOG_KNOWLEDGE, LogReader } from './log-reader';
import { NativeSymbols } from './native/native-symbols';
import { SHORT_BUILTIN_CALLS } from './v8-versions';

/** A log starts with its version. The other records let one open whose first lines are lost. */
const LOG_RECORD = /^(v8-version,\d+,\d+|code-creation,\w+,-?\d+,\d+,0x|shared-library,.*,0x)/m;

/** With all its compilers on, V8 interprets for well under this share of a run. */
const NOTABLE_INTERPRETED_SHARE = 0.05;

/** The logs of one run are mostly of one Node, whose symbols are read once. */
const symbolsOfRun = new WeakMap<ProfileBuilder, NativeSymbols>();

export const v8LogFormat: Format = {
  name: 'V8 log',
  recognises: (head) => LOG_RECORD.test(new TextDecoder().decode(head)),
  read: readLog,
};

async function readLog(input: FormatInput, builder: ProfileBuilder): Promise<void> {
  const name = basename(input.path);
  const { pid, startedAt = 0 } = parseLogName(name) ?? {};
  const symbols = symbolsOfRun.get(builder) ?? new NativeSymbols();
  symbolsOfRun.set(builder, symbols);

  const reader = new LogReader(builder, symbols, startedAt);
  const { log, splitter } = reader;
  for await (const chunk of input.chunks) {
    splitter.write(chunk);
  }
  if (!reader.hasSamples) {
    throw new InputError(`${name} is a V8 log ${whyNoSamples(reader)}.`);
  }
  const positions = log.hasPositions ? 'every-frame' : 'function';
  const thread = {
    name: log.mark?.name ?? name,
    process: log.mark?.process ?? 'node',
    pid,
    nodeVersion: log.mark?.nodeVersion,
    nodeFlags: log.mark?.nodeFlags,
  };
  await reader.publish(thread, { ...LOG_KNOWLEDGE, positions, deopts: reader.hasDeopts });
  if (!log.hasPositions) {
    builder.warn(
      'This V8 log has no source positions, so it gives functions but no lines; ' +
        'record with `heatline record --collector precise` to get them.',
    );
  }
  warnOfSkippedFunctions(builder, reader, name);
  damageWarnings(name, splitter.damagedRecords).forEach((warning) => builder.warn(warning));
  if (splitter.endsMidRecord) {
    builder.warnOfLoss(`${name} is cut off in the middle of a record; all before it was read.`);
  }
}

/**
 * Warns of the fault described at `SHORT_BUILTIN_CALLS`. Heatline turns that flag off, so a log
 * with its thread mark is free of the fault. Any other log may have it.
 */
function warnOfSkippedFunctions(builder: ProfileBuilder, reader: LogReader, name: string): void {
  const { log, interpretedShare } = reader;
  const mayHaveFault =
    !log.mark && log.dialect.misleadingOptimisations.includes(SHORT_BUILTIN_CALLS);
  if (mayHaveFault && interpretedShare > NOTABLE_INTERPRETED_SHARE) {
    builder.warn(
      `${Math.round(100 * interpretedShare)}% of the samples in ${name} are in V8's interpreter, ` +
        "where Node 20 often records a function's caller in its place unless it runs with " +
        `--no-${SHORT_BUILTIN_CALLS}; \`heatline record --collector precise\` avoids that.`,
    );
  }
}

function whyNoSamples({ splitter }: LogReader): string {
  if (splitter.damagedRecords > 0) {
    return 'with damaged records and no sound sample; use the file as V8 wrote it';
  }
  return splitter.endsMidRecord
    ? 'that is cut off before its first sample; copy or record it again'
    : 'without samples; record one with `node --prof` and let it run longer';
}
