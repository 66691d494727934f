import type { Command } from 'commander';
import { annotatedSource, assemblyListing } from '../presentation/listing-text';
import { annotationOf, findScript } from './annotation';
import { open, selectionFromFlags, wholeNumber, withSelectionOptions } from './options';
import type { SelectionFlags } from './options';
import { print, printNotes } from './output';

interface AnnotateFlags extends SelectionFlags {
  assembly?: number;
}

export function addAnnotateCommand(program: Command): void {
  const command = program
    .command('annotate')
    .description('print a source file, as it ran, with the heat beside each line')
    .argument('<profile>', 'a run or profile')
    .argument('<file>', 'a path, or just the end of one')
    .option(
      '--assembly <line>',
      'print the machine code of the function there',
      wholeNumber(1, 1e9),
    );
  withSelectionOptions(command).action(annotate);
}

async function annotate(path: string, wanted: string, flags: AnnotateFlags): Promise<void> {
  const run = await open([path], flags);
  const selection = selectionFromFlags(run, flags);
  const file = await findScript(run, wanted, selection);
  if (flags.assembly !== undefined) {
    print(assemblyListing(await run.assembly(selection, file.script, flags.assembly)).text);
    return;
  }
  const { title, lines, heat, notes } = annotationOf(run, file, selection);
  print(annotatedSource(title, lines, heat));
  printNotes(notes);
}
