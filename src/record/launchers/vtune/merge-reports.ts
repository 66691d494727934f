import type { Report, ReportRow } from '../../../formats/vtune/parse-report';
import { knowledge } from '../../../model/measurements';
import { NONE, type FunctionIndex, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';

/** A stack from which a function was called, and the part of its self time spent under it. */
interface Caller {
  stack: StackIndex;
  share: number;
}

type FunctionOf = (row: ReportRow) => FunctionIndex;

const NO_CALLER: Caller[] = [{ stack: NONE, share: 1 }];

/**
 * VTune reports lines and stacks apart. Each line's figures are split among its function's callers
 * as that function's self time is, so the sums per line and per stack are both VTune's own.
 */
export function mergeReports(
  lineReports: Report[],
  tree: Report | undefined,
  builder: ProfileBuilder,
  functionOf: FunctionOf,
): void {
  const callers = tree && findCallers(tree, builder, functionOf);
  const knows = knowledge({
    positions: callers ? 'line-totals' : 'leaf',
    stacks: callers !== undefined,
    time: false,
    sampleCounts: false,
  });
  const { samples } = builder.addThread({ name: 'all threads' }, knows);
  for (const report of lineReports) {
    const columns = report.metrics.map((metric) => samples.valuesOf(builder.addMetric(metric)));
    for (const row of report.rows.filter(({ values }) => values.some((value) => value > 0))) {
      const func = functionOf(row);
      const frame = builder.frames.add(func, hasScript(func, builder) ? { line: row.line } : {});
      for (const { stack, share } of callers?.get(row.function) ?? NO_CALLER) {
        const sample = samples.add(builder.stacks.add(frame, stack));
        columns.forEach((column, metric) => column.set(sample, row.values[metric] * share));
      }
    }
  }
}

/** By function name. Callers are JavaScript only: the C++ and builtins between them are noise. */
function findCallers(
  tree: Report,
  builder: ProfileBuilder,
  functionOf: FunctionOf,
): Map<string, Caller[]> {
  const selfTimes = new Map<string, Map<StackIndex, number>>();
  const stacks: StackIndex[] = [];
  for (const row of tree.rows) {
    const caller = row.parent === NONE ? NONE : stacks[row.parent];
    const func = functionOf(row);
    stacks.push(
      hasScript(func, builder) ? builder.stacks.add(builder.frames.add(func), caller) : caller,
    );
    const [self] = row.values;
    if (self > 0) {
      const byCaller = selfTimes.get(row.function) ?? new Map<StackIndex, number>();
      selfTimes.set(row.function, byCaller.set(caller, (byCaller.get(caller) ?? 0) + self));
    }
  }
  return new Map([...selfTimes].map(([name, byCaller]) => [name, toShares(byCaller)]));
}

function toShares(selfTimes: Map<StackIndex, number>): Caller[] {
  const total = [...selfTimes.values()].reduce((sum, self) => sum + self, 0);
  return [...selfTimes].map(([stack, self]) => ({ stack, share: self / total }));
}

function hasScript(func: FunctionIndex, builder: ProfileBuilder): boolean {
  return builder.functions.script.get(func) !== NONE;
}
