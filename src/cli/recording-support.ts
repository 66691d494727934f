/** What `record`, `attach` and `recover` have in common. */
import { Option } from 'commander';
import { canMeasure, DEFAULT_MEASURE, MEASURE_NAMES, type Way } from '../catalog/measures';
import { RANGES } from '../protocol/debug';
import { DEFAULT_INTERVAL_MICROSECONDS } from '../record/launchers/launcher';
import { STOP_SIGNALS } from '../record/processes/stop-signals';
import type { Recording, RecordingResult } from '../record/recording';
import { notesOf } from '../record/result-notes';
import { choice, wholeNumber } from './options';
import { printNotes } from './output';

export const FAILURE_EXIT_CODE = 2;

export function intervalOption(): Option {
  return new Option('--interval <microseconds>', 'time between samples')
    .argParser(wholeNumber(...RANGES.interval))
    .default(DEFAULT_INTERVAL_MICROSECONDS);
}

/** It may be given several times. */
export function measureOption(way: Way): Option {
  const names = MEASURE_NAMES.filter((name) => canMeasure(way, name));
  const option = choice(
    '--measure <name>',
    `what to measure (default: ${DEFAULT_MEASURE})`,
    MEASURE_NAMES,
  );
  const parseOne = option.parseArg?.bind(option);
  return option
    .choices(names)
    .argParser((text, earlier: string[] = []) => [...earlier, parseOne?.(text, '') ?? text]);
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

function announce(result: RecordingResult): void {
  const { exitCode, output, problem } = result;
  printNotes(notesOf(result));
  if (problem) {
    printNotes([problem]);
  }
  if (output) {
    printNotes([`Saved ${output}`]);
  }
  process.exitCode = exitCode === 0 && !output ? FAILURE_EXIT_CODE : exitCode;
}

function ignore(): void {}
