import { basename } from 'node:path';
import { InputError } from '../../model/input-error';
import { knowledge } from '../../model/measurements';
import { NONE, type StackIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { collectBytes } from '../io/collect-bytes';
import type { Format } from '../format';
import { LIMITS } from '../limits';
import { parseReport, type Report } from './parse-report';
import { addReportedFunction } from './report-functions';
import { hasReportHeader } from './report-table';

export const vtuneFormat: Format = {
  name: 'VTune report',
  recognises: (head) => hasReportHeader(new TextDecoder().decode(head)),
  async read(input, builder) {
    const name = basename(input.path);
    const text = new TextDecoder().decode(await collectBytes(input, LIMITS.vtuneBytes));
    addReport(parseReport(text, name), name, builder);
  },
};

function addReport(report: Report, name: string, builder: ProfileBuilder): void {
  if (report.rows.length === 0) {
    throw new InputError(`${name} has a header but no rows; profile a longer run and export that.`);
  }
  const knows = knowledge({
    positions: report.hasLines ? 'leaf' : 'function',
    stacks: report.isTree,
    time: false,
    sampleCounts: false,
  });
  report.warnings.forEach((warning) => builder.warn(warning));
  const { samples } = builder.addThread({ name: 'all threads' }, knows);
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
