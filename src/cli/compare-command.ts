import { Option, type Command } from 'commander';
import { compareRuns, type ComparisonOptions, type Run } from '../engine/engine';
import { rowJson, summaryJson } from './comparison-json';
import { comparisonMarkdown, comparisonTable } from './comparison-text';
import { amountIn, choice, open, rowLimit, withRunOptions } from './options';
import type { SelectionFlags } from './options';
import { print, printJson, printNotes } from './output';

interface CompareFlags extends Pick<SelectionFlags, 'filter' | 'metric' | 'sourceRoot'> {
  base: string[];
  head: string[];
  table?: 'functions' | 'lines' | 'files';
  column?: 'self' | 'total';
  by?: 'time' | 'samples' | 'share';
  threshold?: number;
  limit?: number;
  failOnRegression?: boolean;
  json?: boolean;
  markdown?: boolean;
}

const TABLE_ROWS = 20;
const EXIT_REGRESSION = 1;

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('say what became slower or faster between two versions')
    .requiredOption('--base <run...>', 'the runs from before the change')
    .requiredOption('--head <run...>', 'the runs from after it')
    .addOption(choice('--table <table>', 'default: functions', ['functions', 'lines', 'files']))
    .addOption(choice('--column <column>', 'default: self', ['self', 'total']))
    .addOption(choice('--by <measure>', 'default: time', ['time', 'samples', 'share']))
    .option('--threshold <percent>', 'the least change that counts (default: 5)', amountIn('%'))
    .option('--limit <n>', `rows to print (default: ${TABLE_ROWS}; all in JSON)`, rowLimit)
    .option('--fail-on-regression', 'exit with 1 if the whole run or any row is slower')
    .option('--json', 'print JSON')
    .addOption(new Option('--markdown', 'print a pull-request comment').conflicts('json'));
  withRunOptions(command).action(compare);
}

async function compare(flags: CompareFlags): Promise<void> {
  const base = await openEach(flags.base, flags);
  const head = await openEach(flags.head, flags);
  const comparison = await compareRuns(base, head);
  const options: ComparisonOptions = {
    column: flags.column,
    measure: flags.by === 'time' ? 'value' : flags.by,
    thresholdPercent: flags.threshold,
    metric: flags.metric,
    filter: flags.filter,
  };
  const { table = 'functions', markdown: changedOnly } = flags;
  const limit = flags.limit ?? (flags.json ? undefined : TABLE_ROWS);
  const page = comparison.view('table', options, { table, limit, changedOnly });
  const { summary } = page;
  const warnings = [...base, ...head].flatMap((run) => run.view('overview', {}, {}).warnings);
  const notes = [...summary.notes, ...new Set(warnings)];

  if (flags.json) {
    const { totalSamples } = head[0].view('threads', { metric: summary.metric.name }, {}).basis;
    printJson({ totalSamples, ...summaryJson(summary), warnings: notes }, page.rows, (row) =>
      rowJson(row, summary),
    );
  } else if (flags.markdown) {
    print(comparisonMarkdown(page, notes));
  } else {
    print(comparisonTable(page));
    printNotes(notes);
  }
  if (flags.failOnRegression) {
    const changes = comparison.view('table', options, { table, changedOnly: true }).rows;
    if ([summary.whole, ...changes].some(({ verdict }) => verdict === 'slower')) {
      process.exitCode = EXIT_REGRESSION;
    }
  }
}

async function openEach(paths: string[], flags: CompareFlags): Promise<Run[]> {
  const runs: Run[] = [];
  for (const path of paths) {
    runs.push(await open([path], flags));
  }
  return runs;
}
