/** What the reader of a comparison should know beside its figures. */
import type { ComparedSlices } from './compared-slices';
import { endedBeforeFirstSample, faultOf, sharedEnding } from './incomplete-runs';
import type { FileMatching } from './match-files';

const NOTABLE_STARVATION = 1.1;

export function comparisonNotes(compared: ComparedSlices, files: FileMatching): string[] {
  return [measureNote(compared), noiseNote(compared), ...doubts(compared, files)];
}

/** A warning of one side alone says which. Runs that repeat it with other figures give it once. */
export function sideWarnings(compared: ComparedSlices): string[] {
  const perRun = compared.slices.map(({ profile }) => profile.warnings);
  const { base, head } = compared.bySide(perRun);
  const [ofBase, ofHead] = [base, head].map(
    (runs) => new Map(runs.flat().map((text) => [text.replace(/\b\d[\d.,]* (m?s|%)/g, ''), text])),
  );
  return [
    ...endingWarnings(compared),
    ...briefRunWarnings(compared),
    ...[...ofBase].map(([kind, text]) => (ofHead.has(kind) ? text : `Baseline: ${text}`)),
    ...[...ofHead].flatMap(([kind, text]) => (ofBase.has(kind) ? [] : `Current: ${text}`)),
  ];
}

function endingWarnings({ runs, withheld }: ComparedSlices): string[] {
  if (withheld.length > 0 || !runs.some(faultOf)) {
    return [];
  }
  const cause = sharedEnding(runs) ?? 'A run is incomplete';
  return [`${cause}, so the verdicts hold only if both did the same work.`];
}

function briefRunWarnings({ runs, withheld }: ComparedSlices): string[] {
  const count = runs.filter(endedBeforeFirstSample).length;
  if (withheld.length > 0 || count === 0) {
    return [];
  }
  return [
    `${count} of the ${runs.length} runs ended before the first sample, which counts as 0 ms; give the program more work for exact figures.`,
  ];
}

function measureNote({ measure, metric, column }: ComparedSlices): string {
  const figure = column === 'cost' ? 'cost (self, outside your code) in' : column;
  const what = {
    value: `${metric.name}, which suits runs that did the same work`,
    samples: 'samples, which suits runs with the same work and interval',
    share: 'share of each run, which suits runs of different length',
  };
  return `Rows are compared by ${figure} ${what[measure]}.`;
}

function noiseNote(compared: ComparedSlices): string {
  const { base, head } = compared.bySide(compared.slices);
  if (compared.inTurns) {
    return `Figures are means of ${base.length} ${base.length === 1 ? 'run' : 'runs'} a side, recorded in turns and in random order.`;
  }
  if (base.length > 1 || head.length > 1) {
    const runs = `${base.length} baseline and ${head.length} current`;
    return `Figures are means, and the noise is the variation between the runs (${runs}). They were not recorded in turns, so a machine that changed its speed between the sides looks like a change of the code.`;
  }
  if (compared.starvation > NOTABLE_STARVATION) {
    return 'With one run a side, run-to-run variation cannot be seen, and the machine was much busier during one of these, so only a very large change is conclusive.';
  }
  return 'With one run a side, run-to-run variation cannot be seen, so only a change of more than a fifth is conclusive.';
}

function doubts({ slices, isOfTests }: ComparedSlices, { versions }: FileMatching): string[] {
  const infos = slices.map(({ profile }) => profile.run);
  const differ = (values: unknown[]): boolean =>
    new Set(values.filter((value) => value !== undefined)).size > 1;
  const lacksSources = versions
    .flat()
    .some(({ file, diff }) => diff === 'unknown' && file.category === 'own');
  const isImported = infos.some(({ origin }) => origin === 'imported');
  const notes = [
    isOfTests && "Only the test's own time is compared.",
    !isOfTests &&
      infos.some(({ testTime }) => testTime) &&
      "Whole runs are compared, with the test runner's own work.",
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
