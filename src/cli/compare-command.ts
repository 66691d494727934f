import { Option, type Command } from 'commander';
import { compareRuns, rounded } from '../engine/engine';
import type {
  Change,
  ComparisonOptions,
  ComparisonRow,
  ComparisonSummary,
  Run,
} from '../engine/engine';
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
  const changes = comparison.view('table', options, { table, changedOnly: true }).rows;
  const isSlower = [summary.whole, ...changes].some(({ verdict }) => verdict === 'slower');
  if (flags.failOnRegression && isSlower) {
    process.exitCode = EXIT_REGRESSION;
  }
}

async function openEach(paths: string[], flags: CompareFlags): Promise<Run[]> {
  const runs: Run[] = [];
  for (const path of paths) {
    runs.push(await open([path], flags));
  }
  return runs;
}

function changeJson({ base, head, difference, ratio, noise, verdict }: Change): object {
  return {
    verdict,
    base: rounded(base, 6),
    head: rounded(head, 6),
    difference: rounded(difference, 6),
    noise: rounded(noise, 6),
    ratio: ratio === null ? null : rounded(ratio, 4),
  };
}

function summaryJson({ metric, whole, headline }: ComparisonSummary): object {
  return { metric: metric.name, unit: metric.unit, overall: { ...changeJson(whole), headline } };
}

function rowJson(row: ComparisonRow, { metric }: ComparisonSummary): object {
  const place = row.headPlace ?? row.basePlace;
  const ms = (value: number): number | null => (metric.unit === 'ms' ? rounded(value) : null);
  return {
    name: row.name,
    file: place?.file ?? null,
    line: place?.line ?? null,
    endLine: place?.endLine ?? null,
    baseLine: row.basePlace?.line ?? null,
    baseMs: ms(row.baseValue),
    headMs: ms(row.headValue),
    ...changeJson(row),
  };
}
