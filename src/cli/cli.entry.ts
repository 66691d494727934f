#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError } from '../engine/engine';
import { addAnnotateCommand } from './annotate-command';
import { addAttachCommand } from './attach-command';
import { addCompareCommand } from './compare-command';
import { addExportCommand } from './export-command';
import { printNotes } from './output';
import { addRecordCommand } from './record-command';
import { addRecoverCommand } from './recover-command';
import { addReportCommand } from './report-command';

/** Filled in by the build. */
declare const HEATLINE_VERSION: string;

const EXIT_BAD_INPUT = 2;

function createProgram(): Command {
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
  addRecordCommand(program);
  addAttachCommand(program);
  addReportCommand(program);
  addAnnotateCommand(program);
  addCompareCommand(program);
  addExportCommand(program);
  addRecoverCommand(program);
  return program;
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

createProgram().parseAsync().catch(fail);
