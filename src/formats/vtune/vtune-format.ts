import { basename } from 'node:path';
import { InputError } from '../../model/input-error';
import { NONE, type StackIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { Format, FormatInput } from '../format';
import { parseReport, type Report } from './parse-report';
import { addReportedFunction } from './report-functions';
import { hasReportHeader } from './report-table';

const MAX_MEGABYTES = 128;

export const vtuneFormat: Format = {
  name: 'VTune report',
  recognises: (head) => hasReportHeader(new TextDecoder().decode(head)),
  async read(input, builder) {
    const name = basename(input.path);
    addReport(parseReport(await readText(input, name), name), name, builder);
  },
};

async function readText(input: FormatInput, name: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of input.chunks) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) {
      throw new InputError(
        `${name} is over the ${MAX_MEGABYTES} MB limit for a VTune report; export it with "-limit" or "-filter".`,
      );
    }
    chunks.push(Buffer.from(chunk));
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function addReport(report: Report, name: string, builder: ProfileBuilder): void {
  if (report.rows.length === 0) {
    throw new InputError(`${name} has a header but no rows; profile a longer run and export that.`);
  }
  builder.declareKnowledge({
    positions: report.hasLines ? 'leaf' : 'function',
    stacks: report.isTree,
    time: false,
    sampleCounts: false,
  });
  report.warnings.forEach((warning) => builder.warn(warning));
  const { samples } = builder.addThread({ name: 'all threads' });
  const columns = report.metrics.map((metric) => samples.valuesOf(builder.addMetric(metric)));
  const stacks: StackIndex[] = [];
  for (const row of report.rows) {
    const func = addReportedFunction(row, builder, (url) => builder.addScript({ url }));
    const frame = builder.frames.add(func, { line: row.line });
    const stack = builder.stacks.add(frame, row.parent === NONE ? NONE : stacks[row.parent]);
    stacks.push(stack);
    if (row.values.some((value) => value > 0)) {
      const sample = samples.add(stack);
      columns.forEach((column, metric) => column.set(sample, row.values[metric]));
    }
  }
}
