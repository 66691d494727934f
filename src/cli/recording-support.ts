/** What `record`, `attach` and `recover` have in common. */
import { Option } from 'commander';
import { RANGES } from '../protocol/debug';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../record/collector';
import { STOP_SIGNALS } from '../record/processes/stop-signals';
import type { Recording, RecordingResult } from '../record/recording';
import { wholeNumber } from './options';
import { printNotes } from './output';

export const FAILURE_EXIT_CODE = 2;

export function intervalOption(): Option {
  return new Option('--interval <microseconds>', 'time between samples')
    .argParser(wholeNumber(...RANGES.interval))
    .default(DEFAULT_INTERVAL_MICROSECONDS);
}

export function outputOption(): Option {
  return new Option('-o, --output <run>', 'file for the run (default: named after the program)');
}

/** Sees a recording through: stops it on a signal, and reports how it ended. */
export async function follow(start: () => Promise<Recording>): Promise<RecordingResult> {
  // A closed terminal or pipe must not cost the run.
  process.stderr.on('error', ignore);
  let wasSignalled = false;
  // The listeners come first: the program may be running before `start` has returned.
  const stop = (signal: NodeJS.Signals): void => {
    wasSignalled = true;
    starting.then((recording) => recording.stop(signal), ignore);
  };
  STOP_SIGNALS.forEach((signal) => process.on(signal, stop));
  const starting = start();
  try {
    const result = await (await starting).result;
    announce(result);
    return { ...result, stopped: result.stopped || wasSignalled };
  } finally {
    STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
    process.stderr.off('error', ignore);
  }
}

function announce({ exitCode, output, problem, warnings }: RecordingResult): void {
  printNotes(warnings);
  if (problem) {
    printNotes([problem]);
  }
  if (output) {
    printNotes([`Saved ${output}`]);
  }
  process.exitCode = exitCode === 0 && !output ? FAILURE_EXIT_CODE : exitCode;
}

function ignore(): void {}
