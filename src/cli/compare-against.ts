/** `heatline compare --against`: its flags, its progress and Ctrl-C. */
import type { Command } from 'commander';
import { constants } from 'node:os';
import { basename, resolve } from 'node:path';
import { SIGNAL_BASE } from '../catalog/exit-codes';
import { DEFAULT_BUDGET, MOST_ROUNDS, type AgainstResult, type Budget } from '../against/request';
import { COLLECTOR_NAMES, type CollectorName } from '../catalog/launchers';
import type { MeasureName } from '../catalog/measures';
import { InputError, type ComparisonOptions } from '../engine/engine';
import { printable } from '../presentation/listing-text';
import { DEFAULT_COLLECTOR } from '../protocol/debug';
import { leaveCoverageToProgram } from '../record/processes/own-coverage';
import { STOP_SIGNALS } from '../record/processes/stop-signals';
import type { Compared } from './compare-command';
import { choice, wholeNumber } from './options';
import { printNotes } from './output';
import { intervalOption, measureOption } from './recording-support';

export interface AgainstFlags {
  against?: string;
  prepare?: string;
  share?: string[];
  maxRuns: number;
  maxTime: number;
  keep?: string;
  showOutput?: boolean;
  collector: CollectorName;
  measure?: MeasureName[];
  interval: number;
}

/** Without `--against`, they would silently do nothing. */
export const AGAINST_FLAGS: string[] = [
  'prepare',
  'share',
  'maxRuns',
  'maxTime',
  'keep',
  'showOutput',
  'collector',
  'measure',
  'interval',
] satisfies (keyof AgainstFlags)[];

const BUDGET_FLAGS = { runs: '--max-runs', seconds: '--max-time' };
const SECONDS_A_DAY = 86_400;

export function addAgainstOptions(command: Command): Command {
  const { runs, seconds } = DEFAULT_BUDGET;
  const append = (path: string, earlier: string[] = []): string[] => [...earlier, path];
  return command
    .option('--against <ref>', 'record the working tree and this commit or folder in turns')
    .option('--prepare <command>', 'builds a side; a shell runs it once in the copy of each')
    .option('--share <path>', "give both sides the working tree's file or folder", append)
    .option('--max-runs <n>', 'the most runs a side', wholeNumber(2, MOST_ROUNDS), runs)
    .option(
      '--max-time <seconds>',
      'the most time to record',
      wholeNumber(1, SECONDS_A_DAY),
      seconds,
    )
    .option('--keep <folder>', 'save the runs there, as base-1.heatline, head-1.heatline and so on')
    .option('--show-output', 'pass on what the command and --prepare print, to stderr')
    .addOption(
      choice('--collector <name>', 'how samples are taken', COLLECTOR_NAMES).default(
        DEFAULT_COLLECTOR,
      ),
    )
    .addOption(measureOption('auto'))
    .addOption(intervalOption());
}

/** Gives nothing if it was interrupted before the first round was complete. */
export async function recordAgainst(
  against: string,
  command: string[],
  flags: AgainstFlags,
  comparison: ComparisonOptions,
): Promise<Compared | undefined> {
  if (command.length === 0) {
    throw new InputError(
      '--against needs a command to record, as in: --against main -- node app.js',
    );
  }
  leaveCoverageToProgram();
  const { compareAgainst } = await import('../against/against');
  const { prepare, share, keep, showOutput, collector } = flags;
  const budget = { runs: flags.maxRuns, seconds: flags.maxTime };
  const progress = new ProgressLine(process.stderr.isTTY && !showOutput);
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    process.exitCode = SIGNAL_BASE + constants.signals[signal];
    interruption.abort();
  };
  STOP_SIGNALS.forEach((signal) => process.on(signal, interrupt));
  // A closed terminal must not cost the clean-up.
  process.stderr.on('error', () => undefined);
  try {
    const result = await compareAgainst({
      ...{ against, prepare, share, budget, comparison },
      ...{ command, cwd: process.cwd(), env: process.env },
      names: { prepare: '--prepare', share: '--share' },
      title: [basename(command[0]), ...command.slice(1)].join(' '),
      recording: {
        collector,
        measures: flags.measure,
        options: { intervalMicroseconds: flags.interval },
      },
      keep: keep ? (side, round) => resolve(keep, `${side}-${round}.heatline`) : undefined,
      signal: interruption.signal,
      onProgress: (message) => progress.show(message),
      onOutput: showOutput ? (text) => process.stderr.write(text) : undefined,
    });
    return { comparison: result.comparison, notes: [endingNote(result, budget, BUDGET_FLAGS)] };
  } catch (error) {
    if (interruption.signal.aborted) {
      return undefined;
    }
    throw error;
  } finally {
    progress.clear();
    STOP_SIGNALS.forEach((signal) => process.off(signal, interrupt));
  }
}

/** `names` are what the reader knows the two limits as. */
export function endingNote(
  { baselineName, ending }: AgainstResult,
  { runs, seconds }: Budget,
  names: Record<keyof Budget, string>,
): string {
  const endings: Record<typeof ending, string> = {
    settled: 'until the verdict was clear',
    withheld: 'until a run turned out incomplete',
    'out of runs': `up to the limit of ${runs} runs a side (${names.runs})`,
    'out of time': `up to the limit of ${seconds} s (${names.seconds})`,
    cancelled: 'until it was interrupted',
  };
  return `The working tree was recorded against ${baselineName} ${endings[ending]}.`;
}

/** In a terminal each step replaces the last. In a log each gets a line. */
class ProgressLine {
  constructor(private readonly isRewritten: boolean) {}

  show(message: string): void {
    if (this.isRewritten) {
      this.clear();
      process.stderr.write(printable(`heatline: ${message}`).slice(0, process.stderr.columns - 1));
    } else {
      printNotes([message]);
    }
  }

  clear(): void {
    if (this.isRewritten) {
      process.stderr.cursorTo(0);
      process.stderr.clearLine(0);
    }
  }
}
