import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError, openRun, type Progress, type Run, type Selection } from '../engine/engine';
import { addVersionChoice, chosenVersions, type VersionFlag } from './file-versions';

export interface SourceFlags {
  sourceRoot?: Record<string, string>;
}

export interface SelectionFlags extends SourceFlags {
  filter?: string;
  from?: number;
  to?: number;
  metric?: string;
  region?: string;
  fileVersion?: VersionFlag[];
}

/** Takes the unit too, as in `--from 200ms` and `--threshold 5%`. */
export function amountIn(unit: string): (text: string) => number {
  return (text) => {
    const digits = text.toLowerCase().replace(unit, '').trim();
    if (!/^(\d+\.?\d*|\.\d+)(e\d+)?$/.test(digits)) {
      throw new InvalidArgumentError(`Give a number such as 20 or 2.5 (in ${unit}).`);
    }
    return Number(digits);
  };
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() === '' || !Number.isInteger(value) || value < least || value > most) {
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
    }
    return value;
  };
}

export const rowLimit = wholeNumber(0, 1_000_000_000);

/** An option that takes one of some words, in any letter case. */
export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    const chosen = choices.find((word) => word === text.toLowerCase());
    if (chosen === undefined) {
      throw new InvalidArgumentError(`Choose one of: ${choices.join(', ')}.`);
    }
    return chosen;
  });
}

function addSourceRoot(text: string, roots: Record<string, string> = {}): Record<string, string> {
  const [, recorded, local] = /^(.+?)=(.+)$/.exec(text) ?? [];
  if (!recorded) {
    throw new InvalidArgumentError('Give two folders, as in /app=services/api.');
  }
  return { ...roots, [recorded]: local };
}

export function withRunOptions(command: Command): Command {
  return command
    .option('--filter <expr>', 'only what matches, such as \'name ~ "spin" and self > 5%\'')
    .option('--metric <name>', 'the event to show (default: the first one recorded)')
    .option('--source-root <recorded=local>', "where a profile's folder is here", addSourceRoot);
}

export function withSelectionOptions(command: Command): Command {
  return withRunOptions(command)
    .option('--from <ms>', 'start of a time range, from the start of the run', amountIn('ms'))
    .option('--to <ms>', 'end of the time range', amountIn('ms'))
    .option('--region <title>', 'only this console.profile() region')
    .option(
      '--file-version <[file=]n>',
      'which text of a file that changed during the run (default: the newest)',
      addVersionChoice,
    );
}

/** The working folder stands in for the editor's workspace. */
export function open(
  paths: string[],
  { sourceRoot }: SourceFlags,
  progress?: Progress,
): Promise<Run> {
  return openRun(paths, { workspaceFolders: [process.cwd()], sourceRoots: sourceRoot }, progress);
}

export function selectionFromFlags(run: Run, flags: SelectionFlags): Selection {
  const { filter, metric, from: fromMs, to: toMs } = flags;
  const region = flags.region === undefined ? undefined : findRegion(run, flags.region);
  const versions = flags.fileVersion && chosenVersions(run, flags.fileVersion);
  return { filter, metric, fromMs, toMs, region, versions };
}

/** The words that give these flags again, for a command that is suggested. */
export function flagWords(flags: SelectionFlags): string[] {
  const { metric, filter, from, to, region, fileVersion = [], sourceRoot = {} } = flags;
  const given = Object.entries({ metric, filter, from, to, region });
  return [
    ...given.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
    ...fileVersion.flatMap(({ file, number }) => [
      '--file-version',
      file === undefined ? String(number) : `${file}=${number}`,
    ]),
    ...Object.entries(sourceRoot).flatMap((folders) => ['--source-root', folders.join('=')]),
  ];
}

/** A title that was used several times is told apart as `checkout#2`. */
function findRegion(run: Run, wanted: string): number {
  const { regions } = run.view('overview', {}, {});
  const titled = (title: string): typeof regions => regions.filter((it) => it.title === title);
  const exact = titled(wanted);
  if (exact.length > 1) {
    const range = `"${wanted}#1" to "${wanted}#${exact.length}"`;
    throw new InputError(`${exact.length} regions have that title; choose one of ${range}.`);
  }
  const [, title, number] = /^(.*)#([1-9]\d*)$/s.exec(wanted) ?? [];
  const found = exact.at(0) ?? titled(title).at(Number(number) - 1);
  if (!found) {
    const titles = [...new Set(regions.map((region) => region.title))].slice(0, 20).join(', ');
    const advice = titles ? `choose one of: ${titles}` : 'mark one with console.profile(title)';
    throw new InputError(`This run has no region "${wanted}"; ${advice}.`);
  }
  return found.region;
}
