import type { Command } from 'commander';
import { resolve } from 'node:path';
import { InputError, type ExportFormat } from '../engine/engine';
import {
  choice,
  open,
  selectionFromFlags,
  withSelectionOptions,
  type SelectionFlags,
} from './options';
import { printNotes } from './output';

const FORMATS: ExportFormat[] = [
  'cpuprofile',
  'pprof',
  'csv',
  'heatline',
  'heatline-without-sources',
];

interface ExportFlags extends SelectionFlags {
  format: ExportFormat;
  output: string;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a run, or a selection of it, in another format')
    .argument('<profile...>', 'a run, or profiles or a folder of them to open as one')
    .addOption(choice('--format <format>', 'the format to write', FORMATS).makeOptionMandatory())
    .requiredOption('-o, --output <file>', 'the file to write');
  withSelectionOptions(command).action(exportRun);
}

async function exportRun(paths: string[], flags: ExportFlags): Promise<void> {
  if (paths.some((path) => resolve(path) === resolve(flags.output))) {
    throw new InputError(`${flags.output} is the profile itself; give -o another file.`);
  }
  const run = await open(paths, flags);
  const selection = selectionFromFlags(run, flags);
  const selects = Object.values(selection).some((part) => part !== undefined);
  if (selects && flags.format.startsWith('heatline')) {
    throw new InputError('A .heatline file holds a whole run; export a selection as pprof.');
  }
  await run.export(selection, flags.format, flags.output);
  printNotes(run.view('overview', {}, {}).warnings);
}
