import { Option, type Command } from 'commander';
import type { MeasureName } from '../catalog/measures';
import { RANGES } from '../protocol/debug';
import { printable } from '../presentation/listing-text';
import { startAttaching, type AttachTarget } from '../record/attach/attach';
import { listNodeProcesses } from '../record/attach/node-processes';
import { wholeNumber } from './options';
import { print, printNotes } from './output';
import { follow, intervalOption, measureOption, outputOption } from './recording-support';

interface AttachFlags {
  pid?: number;
  port?: number;
  host?: string;
  url?: string;
  duration?: number;
  measure?: MeasureName[];
  interval: number;
  output?: string;
  title?: string;
  list?: boolean;
  json?: boolean;
}

const MOST_SECONDS = 7 * 24 * 3600;

export function addAttachCommand(program: Command): void {
  program
    .command('attach')
    .description('record a Node.js process that is already running, and leave it running')
    .addOption(
      new Option(
        '--pid <id>',
        'the process; SIGUSR1 opens its inspector, unless it handles that signal itself',
      )
        .argParser(wholeNumber(...RANGES.processId))
        .conflicts(['port', 'host', 'url']),
    )
    .option('--port <number>', 'the port of node --inspect', wholeNumber(...RANGES.port))
    .option('--host <name>', 'the host of --port (default: 127.0.0.1)')
    .addOption(
      new Option('--url <address>', "the inspector's ws:// address").conflicts(['port', 'host']),
    )
    .option(
      '--duration <seconds>',
      'stop after this time, not at Ctrl-C',
      wholeNumber(1, MOST_SECONDS),
    )
    .addOption(measureOption('attach'))
    .addOption(intervalOption())
    .addOption(outputOption())
    .option('--title <text>', 'title of the run')
    .option('--list', 'only list the Node.js processes that run')
    .addOption(new Option('--json', 'list them as JSON').implies({ list: true }))
    .action((flags: AttachFlags, cli: Command) => (flags.list ? list(flags) : attach(flags, cli)));
}

async function list({ json }: AttachFlags): Promise<void> {
  const processes = await listNodeProcesses();
  if (json) {
    print(JSON.stringify(processes));
    return;
  }
  for (const { pid, commandLine } of processes) {
    print(`${String(pid).padStart(7)}  ${printable(commandLine)}`);
  }
}

async function attach(flags: AttachFlags, cli: Command): Promise<void> {
  const { output, title, duration, measure: measures, interval: intervalMicroseconds } = flags;
  const target =
    targetOf(flags) ??
    cli.error('Name the process with --pid, --port or --url; --list shows those that run.');
  await follow(async () => {
    const recording = await startAttaching({
      target,
      output,
      title,
      measures,
      intervalMicroseconds,
    });
    const until = duration ? `for ${duration} s` : 'until Ctrl-C';
    printNotes([`Recording process ${recording.pid} ${until}; it will be left running.`]);
    if (duration) {
      setTimeout(() => recording.stop(), duration * 1000).unref();
    }
    return recording;
  });
}

function targetOf({ pid, port, host, url }: AttachFlags): AttachTarget | undefined {
  if (pid !== undefined) {
    return { pid };
  }
  if (port !== undefined) {
    return { port, host };
  }
  return url === undefined ? undefined : { url };
}
