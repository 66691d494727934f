import { Option, type Command } from 'commander';
import { InputError } from '../engine/engine';
import { printable } from '../presentation/listing-text';
import type { RecordingFolder } from '../record/saving/recording-folder';
import { discard, findAbandoned, openAbandoned, recover } from '../record/saving/recovery';
import { print, printNotes } from './output';
import { FAILURE_EXIT_CODE } from './recording-support';

interface RecoverFlags {
  output?: string;
  list?: boolean;
  json?: boolean;
  discard?: boolean;
}

export function addRecoverCommand(program: Command): void {
  program
    .command('recover')
    .description('save the recordings whose recorder died')
    .argument('[folder]', 'one recording, as --list shows it (default: all)')
    .option('-o, --output <run>', 'file for the run (default: where it was meant to go)')
    .addOption(new Option('--list', 'only list them').conflicts(['output', 'discard']))
    .addOption(
      new Option('--json', 'list them as JSON')
        .implies({ list: true })
        .conflicts(['output', 'discard']),
    )
    .addOption(new Option('--discard', 'delete them instead').conflicts('output'))
    .action(run);
}

async function run(path: string | undefined, flags: RecoverFlags, cli: Command): Promise<void> {
  const folders = path === undefined ? await findAbandoned() : [await openAbandoned(path)];
  if (flags.json) {
    print(JSON.stringify(folders.map(describe)));
    return;
  }
  if (folders.length === 0) {
    printNotes(['There is no recording to recover.']);
  } else if (folders.length > 1 && flags.output !== undefined) {
    cli.error('There are several recordings; name the folder of one, as --list shows it.');
  }
  for (const folder of folders) {
    const { title, startedAt } = folder.manifest.run;
    if (flags.list) {
      print(`${folder.path}  ${startedAt}  ${printable(title)}`);
    } else if (flags.discard) {
      await discard(folder);
      printNotes([`Discarded the recording of ${title}`]);
    } else {
      await save(folder, flags.output);
    }
  }
}

/** A recording that cannot be saved must not stand in the way of the later ones. */
async function save(folder: RecordingFolder, output: string | undefined): Promise<void> {
  try {
    printNotes([`Saved ${await recover(folder, output)}`]);
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    printNotes([error.message]);
    process.exitCode = FAILURE_EXIT_CODE;
  }
}

function describe({ path, manifest: { run, output } }: RecordingFolder): object {
  const { title, startedAt, collector } = run;
  return { folder: path, title, startedAt, collector, output };
}
