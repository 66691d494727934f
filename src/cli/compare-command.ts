import { Option, type Command } from 'commander';
import { compareRuns, InputError } from '../engine/engine';
import type {
  Comparison,
  ComparisonOptions,
  ComparisonPage,
  FigureName,
  Run,
} from '../engine/engine';
import { FIGURE_NAMES } from '../presentation/shown-figure';
import { addAgainstOptions, AGAINST_FLAGS, recordAgainst } from './compare-against';
import type { AgainstFlags } from './compare-against';
import { rowJson, summaryJson } from './comparison-json';
import { comparisonMarkdown, comparisonTable } from './comparison-text';
import { amountIn, choice, open, rowLimit, withRunOptions } from './options';
import type { SelectionFlags } from './options';
import { print, printJson, printNotes } from './output';

interface CompareFlags
  extends AgainstFlags, Pick<SelectionFlags, 'filter' | 'metric' | 'sourceRoot'> {
  base?: string[];
  head?: string[];
  table?: 'functions' | 'lines' | 'files';
  column?: FigureName;
  by?: 'time' | 'samples' | 'share';
  threshold?: number;
  limit?: number;
  allowIncomplete?: boolean;
  failOnRegression?: boolean;
  json?: boolean;
  markdown?: boolean;
}

export interface Compared {
  comparison: Comparison;
  /** On how the runs came about. */
  notes: string[];
}

const TABLE_ROWS = 20;
/** More of them would bury the rows that changed. */
const UNCHANGED_ROWS = 5;
const EXIT_REGRESSION = 1;

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('say what became slower or faster between two versions')
    .usage(
      '--against <ref> [options] -- <command> [args...]\n   or: heatline compare --base <run...> --head <run...> [options]',
    )
    .argument('[command...]', 'with --against: the program, such as: node bench.js')
    .addOption(
      new Option('--base <run...>', 'the runs from before the change').conflicts('against'),
    )
    .addOption(new Option('--head <run...>', 'the runs from after it').conflicts('against'));
  addAgainstOptions(command)
    .addOption(choice('--table <table>', 'default: functions', ['functions', 'lines', 'files']))
    .addOption(choice('--column <column>', 'default: cost', FIGURE_NAMES))
    .addOption(choice('--by <measure>', 'default: time', ['time', 'samples', 'share']))
    .option('--threshold <percent>', 'the least change that counts (default: 5)', amountIn('%'))
    .option('--limit <n>', `rows to print (default: up to ${TABLE_ROWS}; all in JSON)`, rowLimit)
    .option('--allow-incomplete', 'give a verdict although a run failed or was stopped')
    .option('--fail-on-regression', 'exit with 1 if the whole run or any row is slower')
    .option('--json', 'print JSON')
    .addOption(new Option('--markdown', 'print a pull-request comment').conflicts('json'))
    // In `--against main node app.js --json`, the flag is the program's.
    .passThroughOptions();
  withRunOptions(command).action(compare);
}

async function compare(command: string[], flags: CompareFlags, cli: Command): Promise<void> {
  const options: ComparisonOptions = {
    column: flags.column,
    measure: flags.by === 'time' ? 'value' : flags.by,
    thresholdPercent: flags.threshold,
    metric: flags.metric,
    filter: flags.filter,
    allowIncomplete: flags.allowIncomplete,
  };
  const compared =
    flags.against === undefined
      ? await openSides(command, flags, cli)
      : await recordAgainst(flags.against, command, flags, options);
  if (!compared) {
    return;
  }
  printComparison(compared, options, flags);
  // An interrupted comparison has its exit code already.
  if (flags.failOnRegression && !process.exitCode) {
    failOnRegression(compared.comparison, options, flags);
  }
}

async function openSides(command: string[], flags: CompareFlags, cli: Command): Promise<Compared> {
  const stray = cli.options.find((option) => {
    const name = option.attributeName();
    return AGAINST_FLAGS.includes(name) && cli.getOptionValueSource(name) === 'cli';
  });
  if (stray || command.length > 0) {
    throw new InputError(
      `${stray?.long ?? `"${command[0]}"`} needs --against; to compare saved runs, name them with --base and --head.`,
    );
  }
  if (!flags.base || !flags.head) {
    throw new InputError('Give both --base and --head, or --against with a command to record.');
  }
  const base = await openEach(flags.base, flags);
  const head = await openEach(flags.head, flags);
  return { comparison: await compareRuns(base, head), notes: [] };
}

async function openEach(paths: string[], flags: CompareFlags): Promise<Run[]> {
  const runs: Run[] = [];
  for (const path of paths) {
    runs.push(await open([path], flags));
  }
  return runs;
}

function pageOf(
  comparison: Comparison,
  options: ComparisonOptions,
  { table = 'functions', limit, json, markdown }: CompareFlags,
): ComparisonPage {
  if (json) {
    return comparison.view('table', options, { table, limit });
  }
  const query = { table, limit: limit ?? TABLE_ROWS };
  const changed = comparison.view('table', options, { ...query, changedOnly: true });
  if (markdown) {
    return changed;
  }
  const rows = limit ?? Math.min(TABLE_ROWS, changed.rowCount + UNCHANGED_ROWS);
  return comparison.view('table', options, { table, limit: rows, sortBy: 'verdict' });
}

function printComparison(
  compared: Compared,
  options: ComparisonOptions,
  flags: CompareFlags,
): void {
  const page = pageOf(compared.comparison, options, flags);
  const { summary } = page;
  const notes = [...compared.notes, ...summary.warnings, ...summary.notes];
  if (flags.json) {
    const { totalSamples, withheld } = summary;
    const head = { totalSamples, ...summaryJson(summary), warnings: [...withheld, ...notes] };
    printJson(head, page.rows, (row) => rowJson(row, summary));
  } else if (flags.markdown) {
    print(comparisonMarkdown(page, notes));
  } else {
    print(comparisonTable(page));
    printNotes(notes);
  }
}

/** A side that did not do its work must not pass for a fast one. */
function failOnRegression(
  comparison: Comparison,
  options: ComparisonOptions,
  { table = 'functions' }: CompareFlags,
): void {
  const { summary, rows } = comparison.view('table', options, { table, changedOnly: true });
  if (summary.withheld.length > 0) {
    const cause = summary.withheld[0].slice(0, -1);
    throw new InputError(
      `${cause}, so there is no verdict; record it again, or give --allow-incomplete if both sides did the same work.`,
    );
  }
  if ([summary.whole, ...rows].some(({ verdict }) => verdict === 'slower')) {
    process.exitCode = EXIT_REGRESSION;
  }
}
