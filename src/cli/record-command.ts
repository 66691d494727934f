import type { Command } from 'commander';
import {
  COLLECTOR_NAMES,
  collectorsTaking,
  LAUNCHER_OPTIONS,
  takesOption,
  type CollectorName,
  type LauncherOption,
} from '../catalog/launchers';
import type { MeasureName } from '../catalog/measures';
import { DEFAULT_COLLECTOR } from '../protocol/debug';
import { leaveCoverageToProgram } from '../record/processes/own-coverage';
import { startRecording } from '../record/recording';
import { defaultRunPath, numberedPath } from '../record/saving/run-names';
import { printGlimpse } from './explain/glimpse';
import { choice, wholeNumber } from './options';
import { printNotes } from './output';
import { follow, intervalOption, measureOption, outputOption } from './recording-support';

interface RecordFlags {
  collector: CollectorName;
  measure?: MeasureName[];
  interval: number;
  event?: string[];
  output?: string;
  title?: string;
  repeat?: number;
  keepAllTiers?: boolean;
  vtunePath?: string;
  vtuneAnalysis?: string;
}

const FLAGS: Record<LauncherOption, string> = {
  events: '--event',
  keepAllTiers: '--keep-all-tiers',
  vtunePath: '--vtune-path',
  vtuneAnalysis: '--vtune-analysis',
};

export function addRecordCommand(program: Command): void {
  program
    .command('record')
    .description('run a command under the profiler and save the run')
    .usage('[options] -- <command> [args...]')
    .argument('<command...>', 'such as: node app.js, or: npm test')
    .addOption(
      choice('--collector <name>', 'how samples are taken', COLLECTOR_NAMES).default(
        DEFAULT_COLLECTOR,
      ),
    )
    .addOption(measureOption('auto'))
    .addOption(intervalOption())
    .addOption(outputOption())
    .option('--title <text>', 'title of the run (default: the command)')
    .option('--repeat <n>', 'record n runs, in numbered files', wholeNumber(1, 1000))
    .option('--event <name>', 'perf: event to sample; repeat it, or use commas', addEvents)
    .option('--keep-all-tiers', 'all but inspector: leave on compiler tiers that give no lines')
    .option('--vtune-path <file>', 'vtune: the executable')
    .option(
      '--vtune-analysis <name>',
      'vtune: hotspots, hotspots-hw, uarch-exploration or memory-access',
    )
    // In `record node app.js -o x`, the flag is the program's.
    .passThroughOptions()
    .action(record);
}

/** Commas between slashes belong to one event, as in `cpu/event=0x3c,umask=0/`. */
function addEvents(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...(text.match(/(?:\/[^/]*\/|[^,\s])+/g) ?? [])];
}

async function record(command: string[], flags: RecordFlags, cli: Command): Promise<void> {
  leaveCoverageToProgram();
  const {
    collector,
    measure: measures,
    title,
    repeat,
    keepAllTiers,
    vtunePath,
    vtuneAnalysis,
  } = flags;
  const options = {
    intervalMicroseconds: flags.interval,
    events: flags.event,
    keepAllTiers,
    vtunePath,
    vtuneAnalysis,
  };
  for (const option of LAUNCHER_OPTIONS) {
    // With another collector, the flag would silently do nothing.
    if (options[option] !== undefined && !takesOption(collector, option)) {
      cli.error(`${FLAGS[option]} needs --collector ${collectorsTaking(option).join(' or ')}.`);
    }
  }
  const path = flags.output ?? defaultRunPath(command, repeat !== undefined);
  const request = {
    command,
    cwd: process.cwd(),
    env: process.env,
    collector,
    measures,
    options,
    title,
  };
  for (let number = 1; number <= (repeat ?? 1); number++) {
    const output = repeat ? numberedPath(path, number) : path;
    const result = await follow(() =>
      startRecording({ ...request, output, onProgress: sayLongSteps() }),
    );
    if (result.output && !repeat && process.stderr.isTTY) {
      await printGlimpse(result.output);
    }
    if (result.stopped || result.exitCode !== 0 || !result.output) {
      return;
    }
  }
}

/** Names a step once, and only if it has no measure of its progress or takes a while. */
function sayLongSteps(): (message: string, fraction?: number) => void {
  const startTimes = new Map<string, number>();
  const said = new Set<string>();
  return (message, fraction) => {
    const startTime = startTimes.get(message) ?? performance.now();
    startTimes.set(message, startTime);
    if (!said.has(message) && (fraction === undefined || performance.now() - startTime > 1000)) {
      said.add(message);
      printNotes([message]);
    }
  };
}
