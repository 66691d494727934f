import type { Command } from 'commander';
import { InputError, type Basis } from '../engine/engine';
import { amountText, counted, countText } from '../protocol/figure-text';
import { choice, open, selectionOf, rowLimit, withSelectionOptions } from './options';
import type { SelectionFlags } from './options';
import { print, printJson, printNotes, textTable } from './output';
import { REPORT_VIEWS, type PrintableView } from './report-views';

interface ReportFlags extends SelectionFlags {
  view?: keyof typeof REPORT_VIEWS;
  function?: string;
  limit?: number;
  json?: boolean;
}

const TABLE_ROWS = 40;
const TABLE_TRIM_PERCENT = 0.5;

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('print a view of a run or profile')
    .argument('<profile...>', 'a run, or profiles or a folder of them to open as one')
    .addOption(choice('--view <view>', 'default: functions', Object.keys(REPORT_VIEWS)))
    .option('--function <name>', 'the function whose callers or callees to list')
    .option('--limit <n>', `rows to print (default: ${TABLE_ROWS}; all in JSON)`, rowLimit)
    .option('--json', 'print JSON');
  withSelectionOptions(command).action(report);
}

async function report(paths: string[], flags: ReportFlags): Promise<void> {
  if (flags.function !== undefined && flags.view !== 'callers' && flags.view !== 'callees') {
    throw new InputError('--function goes with --view callers or callees; else use --filter.');
  }
  const run = await open(paths, flags);
  const selection = selectionOf(run, flags);
  const { warnings, knows } = run.view('overview', {}, {});
  const view = flags.view ?? (knows.stacks ? 'functions' : 'lines');
  const request = {
    run,
    selection,
    functionName: flags.function,
    limit: flags.limit ?? (flags.json ? undefined : TABLE_ROWS),
    trimPercent: flags.json ? 0 : TABLE_TRIM_PERCENT,
  };
  const cautions = view === 'lines' ? run.view('cautions', selection, {}) : [];
  REPORT_VIEWS[view](request, (printable) => {
    const notes = [...warnings, ...printable.page.basis.notes];
    if (flags.json) {
      printAsJson(printable, notes);
    } else {
      printAsTable(printable);
      printNotes([...notes, ...cautions]);
    }
  });
}

function printAsJson<Row>(view: PrintableView<Row>, warnings: string[]): void {
  const { totalSamples, idleSamples, metric } = view.page.basis;
  const head = { totalSamples, idleSamples, metric: metric.name, unit: metric.unit, warnings };
  printJson(head, view.page.rows, (row) => view.json(row));
}

function printAsTable<Row>({ page, columns }: PrintableView<Row>): void {
  print(`${totalsText(page.basis)}\n`);
  print(page.rows.length > 0 ? textTable(columns, page.rows) : 'No rows.');
  if (page.rowCount > page.rows.length) {
    print(`… and ${countText(page.rowCount - page.rows.length)} more; --limit shows them.`);
  }
}

function totalsText({ totalSamples, idleSamples, busyValue, metric }: Basis): string {
  const busy = amountText(busyValue, metric);
  if (totalSamples === null || idleSamples === null) {
    return busy;
  }
  const idle = idleSamples > 0 ? `, besides ${countText(idleSamples)} idle` : '';
  return `${busy} in ${counted(totalSamples - idleSamples, 'sample')}${idle}`;
}
