import type { CallRow, Figure, LineDetails, Metric } from '../engine/engine';
import { amountText, counted, shareText } from '../protocol/figure-text';
import type { RunRef } from '../protocol/runs';
import { asText, linkTo, list } from './markdown';

const TOP_ROWS = 4;

/** `59% (819 samples, 1,126 ms)`. */
export function figureText({ share, samples, value }: Figure, metric: Metric): string {
  const amount = amountText(value, metric);
  const parts = samples === null ? [amount] : [counted(samples, 'sample'), amount];
  return `${shareText(share)} (${parts.join(', ')})`;
}

/** Markdown paragraphs. */
export function lineHover(run: RunRef, details: LineDetails): string[] {
  const { basis, line, function: func, callers, callees, entryPoints, metrics } = details;
  const figure = (it: Figure, metric: Metric = basis.metric): string =>
    asText(figureText(it, metric));
  const share = (it: Figure): string => asText(shareText(it.share));
  const call = ({ name, script, line, total }: CallRow): string =>
    `${share(total)} ${script === null ? asText(name) : linkTo(name, { run, script, line })}`;

  const total = line.total ? ` · total ${figure(line.total)}` : '';
  const functionTotal = func.total ? `, total ${share(func.total)}` : '';
  return [
    `**Self ${figure(line.self)}**${total}`,
    `In **${asText(func.name)}**: self ${share(func.self)}${functionTotal}`,
    ...list(
      'This line in each metric',
      metrics.length > 1
        ? metrics.map(({ metric, self }) => `${asText(metric.name)}: ${figure(self, metric)}`)
        : [],
    ),
    ...list('This line calls', callees.slice(0, TOP_ROWS).map(call)),
    ...list(
      'C++ that this line calls',
      entryPoints.slice(0, TOP_ROWS).map((entry) => {
        const explanation = entry.explanation ? `: ${asText(entry.explanation)}` : '';
        return `${share(entry)} ${asText(entry.name)}${explanation}`;
      }),
    ),
    ...list('The function is called by', callers.slice(0, TOP_ROWS).map(call)),
    ...basis.notes.map((note) => `_${asText(note)}_`),
  ];
}
