import type { Command } from 'commander';
import type { Overview } from '../engine/engine';
import { recordingText } from '../presentation/figure-text';
import { FIGURE_NAMES } from '../presentation/shown-figure';
import { measurementOf } from '../protocol/measurements';
import { choice, open, selectionFromFlags, rowLimit, withSelectionOptions } from './options';
import type { SelectionFlags } from './options';
import { print, printJson, printNotes } from './output';
import type { PrintableView, ReportRequest } from './report-columns';
import { notesOf, TABLE_TRIM_PERCENT, tableText, totalsText } from './report-text';
import {
  checkViewOptions,
  REPORT_VIEWS,
  type ReportViewName,
  type ViewOptions,
} from './report-views';

interface ReportFlags extends SelectionFlags, ViewOptions {
  limit?: number;
  json?: boolean;
}

const TABLE_ROWS = 40;
/** Of each of the two tables that are printed when no view is named. */
const FIRST_LOOK_ROWS = 10;

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('print a view of a run or profile')
    .argument('<profile...>', 'a run, or profiles or a folder of them to open as one')
    .addOption(
      choice(
        '--view <view>',
        'default: own-lines and functions; in JSON, functions',
        Object.keys(REPORT_VIEWS),
      ),
    )
    .addOption(choice('--sort <figure>', 'default: self; for own-lines, cost', FIGURE_NAMES))
    .option('--function <name>', 'the function whose callers or callees to list')
    .option('--limit <n>', `rows to print (default: ${TABLE_ROWS}; all in JSON)`, rowLimit)
    .option('--json', 'print JSON');
  withSelectionOptions(command).action(report);
}

async function report(paths: string[], flags: ReportFlags): Promise<void> {
  checkViewOptions(flags);
  const run = await open(paths, flags);
  const overview = run.view('overview', {}, {});
  const view = flags.view ?? defaultView(overview, flags.metric);
  const request: ReportRequest = {
    run,
    selection: selectionFromFlags(run, flags),
    sortBy: flags.sort,
    functionName: flags.function,
    limit: flags.limit ?? (flags.json ? undefined : TABLE_ROWS),
    trimPercent: flags.json ? 0 : TABLE_TRIM_PERCENT,
  };
  if (flags.json) {
    REPORT_VIEWS[view](request, (printable) => printAsJson(printable, overview));
  } else if (flags.view === undefined && view === 'functions') {
    printFirstLook({ ...request, limit: flags.limit ?? FIRST_LOOK_ROWS }, overview);
  } else {
    REPORT_VIEWS[view](request, (printable) => {
      const heading = printable.heading ?? totalsText(printable.page.basis);
      print(`${heading}\n\n${tableText(printable)}`);
      printNotes([...overview.warnings, ...notesOf(printable)]);
    });
  }
}

function defaultView(overview: Overview, metric: string | undefined): ReportViewName {
  const { metrics, knows } = measurementOf(overview, metric);
  if (metrics.some(({ isWaiting }) => isWaiting)) {
    return 'waits';
  }
  return knows.stacks ? 'functions' : 'lines';
}

/** The run's facts, the user's own lines, and the functions that were running. */
function printFirstLook(request: ReportRequest, overview: Overview): void {
  const notes = new Set(overview.warnings);
  REPORT_VIEWS['own-lines'](request, (printable) => {
    print([totalsText(printable.page.basis), ...recordingText(overview)].join('\n'));
    print(`\n${tableText(printable)}`);
    notesOf(printable).forEach((note) => notes.add(note));
  });
  REPORT_VIEWS.functions(request, (printable) => {
    print(`\nAll functions:\n\n${tableText(printable)}`);
    notesOf(printable).forEach((note) => notes.add(note));
  });
  printNotes([...notes]);
}

function printAsJson<Row>(view: PrintableView<Row>, { run, warnings }: Overview): void {
  const { totalSamples, idleSamples, metric } = view.page.basis;
  const head = {
    totalSamples,
    idleSamples,
    metric: metric.name,
    unit: metric.unit,
    collector: run.collector ?? null,
    fallbackReason: run.fallbackReason ?? null,
    tiersTurnedOff: run.tiersTurnedOff ?? [],
    warnings: [...warnings, ...notesOf(view)],
    ...view.beside?.json,
  };
  printJson(head, view.page.rows, (row) => view.json(row));
}
