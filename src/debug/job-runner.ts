import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import {
  runFileName,
  type AttachAttributes,
  type LaunchAttributes,
  type Outcome,
} from '../protocol/debug';
import { startAttaching } from '../record/attach/attach';
import { startRecording, type Recording } from '../record/recording';
import type { Job, News } from './channel';
import { invocationOf } from './invocation';

/** Enough of stderr to hold the error that a program died of, and its stack. */
const STDERR_TAIL = 16_384;
const ERROR_LINE = /^(?:\w*Error\b|npm (?:error|ERR!) Missing script).{0,200}/m;

/** Records the runs of one launch or attach request, one after another. */
export class JobRunner {
  private readonly stopping = new AbortController();
  private recording: Recording | undefined;
  private stderr = '';

  constructor(private readonly tell: (news: News) => void) {}

  /** Never rejects. */
  async run(job: Job): Promise<Outcome> {
    try {
      const { attributes } = job;
      return attributes.request === 'attach'
        ? await this.attach(attributes, job)
        : await this.launch(attributes, job);
    } catch (error) {
      return this.failure(error);
    }
  }

  /** A second call ends a program that does not heed the first. */
  stop(received?: NodeJS.Signals): void {
    this.stopping.abort();
    this.recording?.stop(received);
  }

  stopOnce(): void {
    if (!this.stopping.signal.aborted) {
      this.stop();
    }
  }

  private async attach(attributes: AttachAttributes, { runsFolder }: Job): Promise<Outcome> {
    const { processId, port, address, name, interval } = attributes;
    const recording = await startAttaching({
      target: port === undefined ? { pid: Number(processId) } : { port, host: address },
      output: join(runsFolder, runFileName(1)),
      title: name,
      intervalMicroseconds: interval,
    });
    return this.follow(recording, 1);
  }

  private async launch(attributes: LaunchAttributes, job: Job): Promise<Outcome> {
    const { collector = 'inspector', repeat = 1, interval, name } = attributes;
    const { events, keepAllTiers, vtunePath, vtuneAnalysis } = attributes;
    const invocation = invocationOf(attributes);
    for (let runNumber = 1; ; runNumber++) {
      let recording: Recording;
      try {
        recording = await startRecording({
          ...invocation,
          collector,
          options: {
            intervalMicroseconds: interval,
            events,
            keepAllTiers,
            vtunePath,
            vtuneAnalysis,
          },
          output: join(job.runsFolder, runFileName(runNumber)),
          title: name,
          signal: this.stopping.signal,
          onProgress: (message, fraction) => this.tell({ kind: 'progress', message, fraction }),
          onOutput: job.inTerminal ? undefined : (text, stream) => this.relay(text, stream),
        });
      } catch (error) {
        return { ...this.failure(error), collectorFailed: collector !== 'inspector' };
      }
      const outcome = await this.follow(recording, runNumber);
      if (runNumber === repeat || outcome.stopped || outcome.problem || outcome.exitCode !== 0) {
        return outcome;
      }
    }
  }

  private async follow(recording: Recording, runNumber: number): Promise<Outcome> {
    this.recording = recording;
    this.stderr = '';
    const started = { folder: recording.folder, recorderPid: process.pid, runNumber };
    this.tell({ kind: 'started', started });
    if (this.stopping.signal.aborted) {
      recording.stop();
    }
    const { exitCode, stopped, output, problem, warnings } = await recording.result;
    for (const warning of warnings) {
      this.tell({ kind: 'output', text: `Heatline: ${warning}\n`, category: 'console' });
    }
    // Where no run was saved, the problem is already the whole story.
    return { exitCode, stopped, problem, errorLine: output && this.errorLine() };
  }

  private relay(text: string, stream: 'stdout' | 'stderr'): void {
    if (stream === 'stderr') {
      this.stderr = (this.stderr + text).slice(-STDERR_TAIL);
    }
    this.tell({ kind: 'output', text, category: stream });
  }

  private errorLine(): string | undefined {
    return ERROR_LINE.exec(stripVTControlCharacters(this.stderr))?.[0].trim();
  }

  private failure(error: unknown): Outcome {
    if (this.stopping.signal.aborted) {
      return { stopped: true };
    }
    return { stopped: false, problem: error instanceof Error ? error.message : String(error) };
  }
}
