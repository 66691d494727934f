import { join as shellLine } from 'shlex';
import { printable } from '../../presentation/listing-text';
import { open } from '../options';
import { clipped, relativePlace } from '../output';
import { explanationOf } from './explanation';
import { costliestText, longestWaitsText, unplacedText } from './explanation-text';

const LINES = 3;
const WIDTH = 160;

/** The costliest lines of a run that was just saved, for someone who is watching the terminal. */
export async function printGlimpse(path: string): Promise<void> {
  // The run is saved and the exit code is the program's: nothing here may change either.
  const lines = await glimpseOf(path).catch(() => []);
  process.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

async function glimpseOf(path: string): Promise<string[]> {
  const run = await open([path], {});
  const { overview, basis, lines, unplaced, waits, cautions } = explanationOf(run, [path], {});
  const list = waits
    ? longestWaitsText(waits.slice(0, LINES))
    : [
        ...costliestText(lines.slice(0, LINES), basis.metric),
        ...unplacedText(unplaced.slice(0, LINES), basis.metric),
      ];
  const explain = ['heatline', 'explain', relativePlace({ file: path, line: null })];
  return [
    ...list.map((line) => clipped(line, WIDTH)),
    // The run's warnings have just been printed.
    ...cautions.filter((caution) => !overview.warnings.includes(caution)),
    ...run.view('summary', {}, {}).offers.map(({ sentence }) => sentence),
    `For more: ${shellLine(explain)}`,
  ];
}
