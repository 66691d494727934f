import { DEFAULT_MEASURE, MEASURE_NAMES, MEASURES } from '../../catalog/measures';
import type { Metric, RunInfo, Summary } from '../../engine/engine';
import { timeText } from '../../presentation/figure-text';
import { flagWords, type SelectionFlags } from '../options';
import { relativePlace } from '../output';

/** The one command that is most worth running after reading an explanation. */
export interface NextStep {
  /** Whole sentences. */
  why: string;
  command: string[];
}

/** A line, or the start of a function whose cost has no line. */
export interface Suspect {
  file: string | null;
  line: number | null;
  isFunction: boolean;
  share: number;
}

export interface Situation {
  /** Of the run. */
  paths: string[];
  run: RunInfo;
  metrics: Metric[];
  summary: Summary;
  /** The whole run has no sample, whatever is selected. */
  isEmpty: boolean;
  top: Suspect | undefined;
  /** The one that the summary is in. */
  metric: string;
  /** How long the program was idle. 0 for several threads, of which one may wait for another. */
  idleMs: number;
  durationMs: number;
  /** A command that reads this run again gets them too, so that it shows the same figures. */
  flags: SelectionFlags;
}

/** With less on the costliest own line, changing it would not change the run. */
const WORTH_CHANGING_SHARE = 0.05;
/** In a shorter time, the idle part is that of Node's own start. */
const SHORTEST_IDLE_MS = 250;
/** As a part of the busy time. */
const WORTH_MEASURING_IDLE = 1 / 3;
const SHORT_INTERVAL_MICROSECONDS = 100;

export function nextStep(situation: Situation): NextStep {
  const { paths, run, metrics, top, flags } = situation;
  const recording = betterRecording(situation);
  if (recording) {
    return recording;
  }
  if (situation.summary.findings.some(({ kind }) => kind === 'growth')) {
    const secondHalf = { ...flags, from: Math.round(situation.durationMs / 2), to: undefined };
    return {
      why: "See what grew, without the program's start.",
      command: ['heatline', 'explain', ...paths, ...flagWords(secondHalf)],
    };
  }
  if (!top || top.share < WORTH_CHANGING_SHARE) {
    return lookIntoLibraries(situation);
  }
  // A comparison needs a program that ends by itself, and well.
  const command = run.cutShort || run.exitCode ? undefined : repeatableCommand(run);
  if (command) {
    return {
      why: `After you have changed the ${top.isFunction ? 'function' : 'code'} at ${relativePlace(top)}, this tells whether it helped.${whereText(run)}`,
      command: [
        'heatline',
        'compare',
        '--against',
        'HEAD',
        ...measureFlags(metrics),
        '--',
        ...command,
      ],
    };
  }
  const file = relativePlace({ file: top.file, line: null });
  return {
    why: 'See the costliest code in its file.',
    command: ['heatline', 'annotate', paths[0], file, ...flagWords(flags)],
  };
}

/** A library's hottest functions do not say why they ran. The calls that led to them do. */
function lookIntoLibraries({ paths, summary, metric, flags }: Situation): NextStep {
  const words = flagWords({ ...flags, metric });
  const report = (view: string): string[] => {
    return ['heatline', 'report', ...paths, '--view', view, ...words];
  };
  const reason = 'No line of yours stands out';
  return summary.hotPath.length > 0
    ? { why: `${reason}, so see which calls led to the work.`, command: report('tree') }
    : { why: `${reason}, so see which functions have the most.`, command: report('functions') };
}

function betterRecording(situation: Situation): NextStep | undefined {
  const { run, metrics, summary, idleMs } = situation;
  const command = repeatableCommand(run);
  const record = (why: string, flags: string[]): NextStep | undefined =>
    command && {
      why: why + whereText(run),
      command: ['heatline', 'record', ...flags, '--', ...command],
    };
  if (summary.findings.at(0)?.kind === 'react-development-build') {
    const why =
      'Set NODE_ENV to "production", unless these are tests, and record again to see what a deployed program spends.';
    return record(why, measureFlags(metrics));
  }
  // What follows is about time, which a run of waits was not recorded for.
  if (metrics.some(({ isWaiting }) => isWaiting)) {
    return undefined;
  }
  if (endedBeforeFirstSample(situation)) {
    const flags = ['--interval', String(SHORT_INTERVAL_MICROSECONDS), ...measureFlags(metrics)];
    return record('The program ended before the first sample, so sample more often.', flags);
  }
  const offer = summary.offers.at(0);
  if (offer) {
    return record(offer.sentence, ['--measure', offer.measure]);
  }
  if (waitingOutweighsCode(situation)) {
    const why = `The program waited for ${timeText(idleMs)}, which is more than any line of yours cost. See what it waited for.`;
    return record(why, ['--measure', 'waits']);
  }
  if (run.fallbackReason === undefined && summary.gaps.some((gap) => gap.wantsPrecise)) {
    const flags = ['--collector', 'precise', ...measureFlags(metrics)];
    return record('The precise collector can place what has no line here.', flags);
  }
  return undefined;
}

function endedBeforeFirstSample({ run, summary, isEmpty }: Situation): boolean {
  const ranWell = run.nodeVersion !== undefined && !run.exitCode;
  const wasSparse = (run.intervalMicroseconds ?? 0) > SHORT_INTERVAL_MICROSECONDS;
  return isEmpty && ranWell && wasSparse && summary.basis.metric.reads === 'duration';
}

function waitingOutweighsCode({ summary, top, idleMs }: Situation): boolean {
  const shareToPass = Math.max(top?.share ?? 0, WORTH_MEASURING_IDLE);
  const msToPass = Math.max(shareToPass * summary.basis.busyValue, SHORTEST_IDLE_MS);
  return idleMs > msToPass;
}

/** The command of a single test works only with the variables that the editor gave it. */
function repeatableCommand({ command, testTime }: RunInfo): string[] | undefined {
  return testTime ? undefined : command;
}

/** Those that record the same metrics again. */
function measureFlags(metrics: Metric[]): string[] {
  return MEASURE_NAMES.filter((measure) => measure !== DEFAULT_MEASURE)
    .filter((measure) => metrics.some(({ name }) => name === MEASURES[measure].metric))
    .flatMap((measure) => ['--measure', measure]);
}

function whereText({ cwd }: RunInfo): string {
  return cwd === undefined || cwd === process.cwd() ? '' : ` Run it in ${cwd}.`;
}
