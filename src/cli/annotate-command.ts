import type { Command } from 'commander';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, type Run, type ScriptRef } from '../engine/engine';
import { annotatedSource, assemblyListing } from '../protocol/listing-text';
import { open, selectionOf, wholeNumber, withSelectionOptions } from './options';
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
  const selection = selectionOf(run, flags);
  const { script, file, candidates } = await findScript(run, wanted);
  if (flags.assembly !== undefined) {
    print(assemblyListing(await run.assembly(selection, script, flags.assembly)).text);
    return;
  }
  const text = run.textOf(script);
  if (text === undefined) {
    const problem = candidates.length > 0 ? 'several files match it' : 'no file here matches it';
    throw new InputError(
      `The profile has no text for ${file}, and ${problem}; use --source-root RECORDED=LOCAL.`,
    );
  }
  const heat = run.view('scriptHeat', selection, { script });
  print(annotatedSource(file, text.replace(/\r?\n$/, '').split(/\r\n|\r|\n/), heat));
  printNotes([...run.view('overview', {}, {}).warnings, ...heat.basis.notes]);
}

async function findScript(run: Run, wanted: string): Promise<ScriptRef> {
  const { scripts } = run.view('overview', {}, {});
  const paths = [wanted, resolve(wanted), await realpath(wanted).catch(() => wanted)];
  const slashed = (path: string): string => `/${path.replaceAll('\\', '/')}`;
  const exact = scripts.findLast(({ file, localPath, candidates }) =>
    paths.some((path) => path === file || path === localPath || candidates.includes(path)),
  );
  const bySuffix = scripts.filter(({ file }) => slashed(file).endsWith(slashed(wanted)));
  const files = [...new Set(bySuffix.map(({ file }) => file))];
  if (!exact && files.length > 1) {
    const examples = files.slice(0, 3).join(', ');
    throw new InputError(`${files.length} files end in ${wanted}, such as ${examples}; name one.`);
  }
  const found = exact ?? bySuffix.at(-1);
  if (!found) {
    throw new InputError(
      `No sample fell in ${wanted}; --view lines of report names the hot files.`,
    );
  }
  return found;
}
