import { join } from 'node:path';
import { InputError } from '../../../model/input-error';
import type { Invocation } from '../launcher';
import { findProgram } from '../../command/find-program';
import { failureOf, runTool } from '../../processes/run-tool';
import { tagOf, unknownEvent, type PerfEvent } from './events';

const INSTALL_PERF =
  'install linux-perf (Debian), linux-tools-generic (Ubuntu) or perf (Fedora), or use the precise collector';

/** The `perf` command, set to keep its files in one folder. */
export class PerfTool {
  static find(folder: string, env: NodeJS.ProcessEnv): PerfTool {
    if (process.platform !== 'linux') {
      throw new InputError('perf exists only on Linux; use the precise collector here.');
    }
    const executable = findProgram('perf', { env });
    if (!executable) {
      throw new InputError(`perf is not on PATH; ${INSTALL_PERF}.`);
    }
    return new PerfTool(executable, folder, env);
  }

  private constructor(
    private readonly executable: string,
    private readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** The user's settings could change the output, and a symbol server would be a download. */
  invocation(args: string[]): Invocation {
    const settings = { PERF_CONFIG: '/dev/null', DEBUGINFOD_URLS: '', LC_ALL: 'C' };
    return {
      command: [this.executable, '--buildid-dir', join(this.folder, 'build-ids'), ...args],
      cwd: this.folder,
      env: { ...this.env, ...settings },
    };
  }

  /** `target` is what to sample: a process id option, a command, or both. */
  recording(events: PerfEvent[], output: string, target: string[]): Invocation {
    return this.invocation([
      ...['record', '--no-buildid-cache', '--no-buildid', '--no-bpf-event'],
      // The clock of process.hrtime, and of V8's dump of machine code.
      ...['--clockid', 'monotonic'],
      ...['--call-graph', 'fp', '--user-callchains', '--period'],
      ...events.flatMap(({ selector }) => ['--event', selector]),
      ...['--output', output, ...target],
    ]);
  }

  /** Samples a command that does nothing, so that a problem shows before the program has run. */
  async check(events: PerfEvent[], signal?: AbortSignal): Promise<void> {
    const failure = await this.tryEvents(events, signal);
    if (failure === undefined) {
      return;
    }
    for (const event of events) {
      const own = events.length > 1 ? await this.tryEvents([event], signal) : failure;
      if (own !== undefined) {
        throw explainFailure(own, event.metric.name);
      }
    }
    throw explainFailure(failure, events.map(({ metric }) => metric.name).join(' with '));
  }

  /** Gives what perf said if it failed. */
  private async tryEvents(events: PerfEvent[], signal?: AbortSignal): Promise<string | undefined> {
    const data = join(this.folder, 'trial.data');
    const trial = await runTool(this.recording(events, data, ['/bin/sh', '-c', ':']), signal);
    if (!trial.succeeded) {
      return trial.output;
    }
    // perf falls back silently: it takes cpu-clock where there is no counter of cycles, and
    // user mode alone where the kernel is off limits. Only the names of the events show it.
    const { output } = await runTool(this.invocation(['evlist', '--input', data]), signal);
    const sampled = output.split('\n').map(tagOf);
    const changed = events.find(({ tag }) => !sampled.includes(tag));
    return changed && (output.includes(changed.tag) ? 'no permission' : 'not supported');
  }
}

/** `output` is what perf said when it could not sample `event`. */
export function explainFailure(output: string, event: string): InputError {
  // Ubuntu's `perf` is a script that looks for a build for the running kernel.
  if (/perf not found for kernel|exec: perf_.* not found/.test(output)) {
    return new InputError(`perf is not installed for the running kernel; ${INSTALL_PERF}.`);
  }
  if (/error mapping pages/.test(output)) {
    return new InputError(
      'perf was refused memory for its buffers; end other perf recordings, or raise "ulimit -l".',
    );
  }
  if (/perf_event_paranoid|permission|not permitted/i.test(output)) {
    return new InputError(
      `This user has no permission to sample ${event}; run "sudo sysctl kernel.perf_event_paranoid=1" (a container also needs --cap-add PERFMON), or use the precise collector.`,
    );
  }
  if (/not supported|doesn't support|No such (device|file)/i.test(output)) {
    return new InputError(
      `This machine cannot sample ${event} (virtual machines often have no hardware counters); choose an event that "perf list" shows, such as cpu-clock or page-faults.`,
    );
  }
  if (/event syntax error|unknown tracepoint/i.test(output)) {
    return unknownEvent(event);
  }
  return new InputError(
    `perf could not sample ${event} (${failureOf({ output })}); try another event, or the precise collector.`,
  );
}
