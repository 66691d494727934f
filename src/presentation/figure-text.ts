/** How figures read, the same in the gutter, the lenses, the report and the CLI. */
import type {
  Change,
  ComparisonSummary,
  Figure,
  FileVersion,
  Metric,
  NamedFigure,
  Overview,
  Verdict,
} from '../protocol/views';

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

/** `640 B`, `8.20 kB`, `475 MB`, `1.15 GB`: in powers of 1,000, as the filter reads them. */
export function bytesText(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const step = units.findLastIndex((_, power) => power === 0 || bytes >= 0.9995 * 1000 ** power);
  const scaled = bytes / 1000 ** step;
  const digits = step === 0 ? 0 : Number(scaled < 9.995) + Number(scaled < 99.95);
  return `${grouped(scaled, digits)} ${units[step]}`;
}

/** At most five characters, for the gutter: `120ms`, `34MB`, `5.6k`. */
export function compactValue(value: number, { unit }: Metric): string {
  return unit === 'ms' ? compactTime(value) : compactText(value) + (unit === 'bytes' ? 'B' : '');
}

export function valueText(value: number, metric: Metric): string {
  switch (metric.unit) {
    case 'ms':
      return timeText(value);
    case 'bytes':
      return bytesText(value);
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

/** `text` is that of the number without its sign. One that is too small to give, as `<1ms`, gets none. */
export function signed(value: number, text: string): string {
  if (value === 0 || text.startsWith('<')) {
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

const VERDICT_WORDS: Record<Metric['reads'], Partial<Record<Verdict, string>>> = {
  duration: {},
  memory: { slower: 'more', faster: 'less' },
  events: { slower: 'more', faster: 'fewer' },
};

/** More bytes is not "slower". JSON keeps the verdict's own name. */
export function verdictText(verdict: Verdict, { reads }: Metric): string {
  return VERDICT_WORDS[reads][verdict] ?? verdict;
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

const NAMED_COST_PARTS = 4;

/** `19%: zod 17%, this line 2%`, or just `19%` if all of it stayed on the line. */
export function costText(cost: Figure, parts: NamedFigure[]): string {
  return [shareText(cost.share), costPartsText(parts)].filter(Boolean).join(': ');
}

/** `zod 17%, this line 2%`. Empty if all of it stayed on the line. */
export function costPartsText(parts: NamedFigure[]): string {
  if (parts.every(({ name }) => /^this (line|statement)$/.test(name))) {
    return '';
  }
  const named = parts.slice(0, NAMED_COST_PARTS);
  const rest = parts.slice(NAMED_COST_PARTS).reduce((sum, { share }) => sum + share, 0);
  const shown = rest > 0 ? [...named, { name: 'others', share: rest }] : named;
  return shown.map(({ name, share }) => `${name} ${shareText(share)}`).join(', ');
}

/** What stands before a finding's place. */
export function findingLead({ figure }: { figure: Figure | null }): string {
  return figure ? `${shareText(figure.share)} of the run is from` : 'The place is';
}

/** Before a figure that was not recorded at its line, but follows from the source. */
export const INFERRED_MARK = '~';
export const INFERRED_NOTE = `A figure with ${INFERRED_MARK} is inferred: no line was recorded, and only that call or import can have led there.`;

/** How a run was recorded, in whole sentences. None for another tool's profile. */
export function recordingText({ run, threads }: Overview): string[] {
  if (run.origin === 'imported') {
    return [];
  }
  const versions = [...new Set(threads.flatMap(({ nodeVersion }) => nodeVersion ?? []))];
  const node = versions.length > 0 ? ` on Node ${versions.join(' and ')}` : '';
  const tiers = run.tiersTurnedOff?.join(' and ');
  const withTiers = tiers ? `, with ${tiers} turned off` : '';
  const fallback = run.fallbackReason ? [run.fallbackReason] : [];
  return [`Recorded by the ${run.collector} collector${node}${withTiers}.`, ...fallback];
}

/** `12`, or `4–7` where only the statement is known. */
export function lineRangeText({ line, endLine }: { line: number; endLine: number | null }): string {
  return endLine === null || endLine === line ? String(line) : `${line}–${endLine}`;
}

/** `version 1 of 3`, `newest of 3 versions`. */
export function versionText({ number, count }: FileVersion): string {
  return number === count ? `newest of ${count} versions` : `version ${number} of ${count}`;
}

/** `1,126 ms`, or `40 page-faults`. */
export function amountText(value: number, metric: Metric): string {
  return valueText(value, metric) + (metric.unit === 'ms' ? '' : ` ${metric.name}`);
}
