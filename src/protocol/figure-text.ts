/** How figures read, the same in the gutter, the lenses, the report and the CLI. */
import type { Change, ComparisonSummary, Metric } from './views';

const MINUS = '−';

const grouped = (value: number, digits = 0): string =>
  value.toFixed(digits).replace(/\B(?=(\d{3})+(?!\d))/g, ',');

/** `59%`, `4.2%`, `<0.1%`. A share that is not zero never reads as zero. */
export function shareText(share: number): string {
  const percent = 100 * share;
  if (percent > 0 && percent < 0.1) {
    return '<0.1%';
  }
  return `${percent.toFixed(percent > 0 && percent < 9.95 ? 1 : 0)}%`;
}

export function countText(count: number): string {
  return grouped(count);
}

/** `1 sample`, `1,024 samples`. */
export function counted(count: number, noun: string): string {
  return `${countText(count)} ${Math.round(count) === 1 ? noun : `${noun}s`}`;
}

/** `0.4 ms`, `120 ms`, `2,730 ms`, `12.5 s`. */
export function timeText(ms: number): string {
  if (ms >= 9999.5) {
    return `${grouped(ms / 1000, 1)} s`;
  }
  if (ms > 0 && ms < 0.05) {
    return '<0.1 ms';
  }
  return `${grouped(ms, ms > 0 && ms < 9.95 ? 1 : 0)} ms`;
}

export function valueText(value: number, metric: Metric): string {
  switch (metric.unit) {
    case 'ms':
      return timeText(value);
    case 'bytes':
      return `${countText(value)} B`;
    case 'count':
      return countText(value);
  }
}

/** At most four characters, for the gutter: `950`, `1.2k`, `34k`, `5.6M`. */
export function compactText(value: number): string {
  const prefixes = ['', 'k', 'M', 'G', 'T'];
  let scaled = value;
  let step = 0;
  while (scaled >= 999.5 && step < prefixes.length - 1) {
    scaled /= 1000;
    step++;
  }
  const digits = step > 0 && scaled < 9.95 ? 1 : 0;
  return scaled.toFixed(digits) + prefixes[step];
}

/** At most five characters: `<1ms`, `120ms`, `1.2s`, `340s`. */
export function compactTime(ms: number): string {
  if (ms < 999.5) {
    return ms > 0 && ms < 0.5 ? '<1ms' : `${ms.toFixed(0)}ms`;
  }
  return `${(ms / 1000).toFixed(ms < 99_950 ? 1 : 0)}s`;
}

/** `text` is that of the number without its sign. */
export function signed(value: number, text: string): string {
  if (value === 0) {
    return text;
  }
  return (value < 0 ? MINUS : '+') + text;
}

type Measure = Pick<ComparisonSummary, 'measure' | 'metric'>;

/** One side's figure in a comparison's measure. */
export function measureText(amount: number, { measure, metric }: Measure): string {
  switch (measure) {
    case 'value':
      return valueText(amount, metric);
    case 'samples':
      return countText(amount);
    case 'share':
      return shareText(amount);
  }
}

export function differenceText({ difference }: Change, measure: Measure): string {
  return signed(difference, measureText(Math.abs(difference), measure));
}

/** `−62%`, `+8.5%`, `×12`, or `new` where the baseline has nothing to divide by. */
export function relativeText({ ratio }: Change): string {
  if (ratio === null) {
    return 'new';
  }
  return ratio >= 10 ? `×${countText(ratio)}` : signed(ratio - 1, shareText(Math.abs(ratio - 1)));
}

/** `120 ms → 45 ms (−62%)`. */
export function changeText(change: Change, measure: Measure): string {
  const [base, head] = [change.base, change.head].map((side) => measureText(side, measure));
  return `${base} → ${head} (${relativeText(change)})`;
}

/** Of a path from any system. */
export function baseName(file: string): string {
  return file.split(/[\\/]/).at(-1) ?? file;
}

/** `1,126 ms`, or `40 page-faults`. */
export function amountText(value: number, metric: Metric): string {
  return valueText(value, metric) + (metric.unit === 'ms' ? '' : ` ${metric.name}`);
}
