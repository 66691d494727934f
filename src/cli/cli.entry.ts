#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../engine/engine';
import { printNotes } from './output';

/** Filled in by the build. */
declare const HEATLINE_VERSION: string;

const EXIT_BAD_INPUT = 2;

/** Only the command that was named is loaded: a report has no need of the recorder's libraries. */
const COMMANDS = new Map<string, () => Promise<(program: Command) => void>>([
  ['record', async () => (await import('./record-command')).addRecordCommand],
  ['attach', async () => (await import('./attach-command')).addAttachCommand],
  ['explain', async () => (await import('./explain/explain-command')).addExplainCommand],
  ['report', async () => (await import('./report-command')).addReportCommand],
  ['annotate', async () => (await import('./annotate-command')).addAnnotateCommand],
  ['compare', async () => (await import('./compare-command')).addCompareCommand],
  ['export', async () => (await import('./export-command')).addExportCommand],
  ['recover', async () => (await import('./recover-command')).addRecoverCommand],
  ['mcp', async () => (await import('./mcp-command')).addMcpCommand],
]);

async function main(): Promise<void> {
  const program = new Command('heatline')
    .description('Profile a Node.js program and see which lines took the time.')
    .version(HEATLINE_VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError: (text) =>
        printNotes([
          text
            .replace(/^error: /, '')
            .trim()
            .replace('\n', ' '),
        ]),
    });
  const named = COMMANDS.get(process.argv[2]);
  for (const load of named ? [named] : COMMANDS.values()) {
    (await load())(program);
  }
  await program.parseAsync();
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
    return;
  }
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof InputError) {
    printNotes([message]);
  } else if (process.env.HEATLINE_DEBUG) {
    console.error(error);
  } else {
    printNotes([`Heatline itself failed (${message}); set HEATLINE_DEBUG=1 to see where.`]);
  }
  process.exitCode = EXIT_BAD_INPUT;
}

// A reader that has seen enough, such as `head`, closes the pipe, and that is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') {
    fail(new InputError(`Cannot write the output (${error.message}); send it somewhere else.`));
  }
});

main().catch(fail);
