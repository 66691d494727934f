import type { Change, ComparisonSummary } from '../comparison-types';
import type { ComparedSlices } from './compared-slices';
import type { FileMatching } from './match-files';

export function comparisonSummary(
  compared: ComparedSlices,
  files: FileMatching,
): ComparisonSummary {
  const { slices, metric, column, measure, thresholdPercent } = compared;
  const busy = slices.map((slice) => slice.busy);
  const whole = compared.judge(busy, { weight: 1, inBase: true, inHead: true }, 'value');
  const profiles = slices.map(({ profile }) => profile);
  return {
    metric,
    metrics: profiles[0].metrics.filter(({ name }) =>
      profiles.every(({ metrics }) => metrics.some((other) => other.name === name)),
    ),
    column,
    measure,
    thresholdPercent,
    whole,
    headline: headline(whole, compared),
    notes: [measureNote(compared), noiseNote(compared), ...doubts(compared, files)],
  };
}

function headline({ verdict, ratio, difference, noise }: Change, compared: ComparedSlices): string {
  const { metric, thresholdPercent } = compared;
  if (verdict === 'same') {
    const limit = Math.abs(difference) <= noise ? 'noise' : `threshold of ${thresholdPercent}%`;
    return `No change overall: the difference is within the ${limit}.`;
  }
  const size = ratio === null ? '' : `${Math.round(100 * Math.abs(ratio - 1))}% `;
  const [more, less] = metric.unit === 'ms' ? ['more', 'less'] : ['more', 'fewer'];
  return verdict === 'slower'
    ? `Slower overall: ${size}${more} ${metric.name}.`
    : `Faster overall: ${size}${less} ${metric.name}.`;
}

function measureNote({ measure, metric, column }: ComparedSlices): string {
  const what = {
    value: `${column} ${metric.name}, which suits runs that did the same work`,
    samples: `${column} samples, which suits runs with the same work and interval`,
    share: `${column} share of each run, which suits runs of different length`,
  };
  return `Rows are compared by ${what[measure]}.`;
}

function noiseNote(compared: ComparedSlices): string {
  const { base, head } = compared.bySide(compared.slices);
  if (base.length > 1 || head.length > 1) {
    const runs = `${base.length} baseline and ${head.length} current`;
    return `Figures are means, and the noise is the variation between the runs (${runs}).`;
  }
  if (!compared.slices.every(({ profile }) => profile.knows.sampleCounts)) {
    return 'These profiles have no sample counts, so the noise is unknown; repeat each run.';
  }
  return (
    'With one run a side, the noise is sampling error alone: run-to-run variation cannot be ' +
    'seen, so repeat each run to be sure.'
  );
}

function doubts({ slices }: ComparedSlices, { versions }: FileMatching): string[] {
  const infos = slices.map(({ profile }) => profile.run);
  const differ = (values: unknown[]): boolean =>
    new Set(values.filter((value) => value !== undefined)).size > 1;
  const lacksSources = versions
    .flat()
    .some(({ file, diff }) => diff === 'unknown' && file.category === 'own');
  const isImported = infos.some(({ collector }) => collector === undefined);
  const notes = [
    (isImported || lacksSources) &&
      'Code without stored sources is matched by name, and its lines by their place in the function.',
    differ(infos.map((info) => info.intervalMicroseconds)) &&
      'The runs were sampled at different intervals, so their sample counts do not compare.',
    differ(infos.map((info) => info.collector)) &&
      'The runs come from different collectors, whose overheads differ.',
    differ(infos.map((info) => info.nodeVersion)) && 'The runs used different versions of Node.',
  ];
  return notes.filter((note) => note !== false);
}
