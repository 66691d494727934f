import { join } from 'node:path';
import { codeOf } from '../catalog/errors';
import {
  DEFAULT_COLLECTOR,
  runFileName,
  type AttachAttributes,
  type LaunchAttributes,
  type Outcome,
} from '../protocol/debug';
import { startAttaching } from '../record/attach/attach';
import { startRecording, type Recording } from '../record/recording';
import { notesOf } from '../record/result-notes';
import type { Job, News } from './channel';
import { failureCause } from './failure-cause';
import { planLaunch } from './launch-plan';

/** Enough of stderr to hold what a program died of, and the stack after that. */
const STDERR_TAIL = 16_384;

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
    const { processId, port, address, name, measure, interval } = attributes;
    const recording = await startAttaching({
      target: port === undefined ? { pid: Number(processId) } : { port, host: address },
      output: join(runsFolder, runFileName(1)),
      title: name,
      measures: measure,
      intervalMicroseconds: interval,
    });
    return this.follow(recording, 1);
  }

  private async launch(attributes: LaunchAttributes, job: Job): Promise<Outcome> {
    const { collector = DEFAULT_COLLECTOR, repeat = 1, interval, name } = attributes;
    const { events, keepAllTiers, vtunePath, vtuneAnalysis } = attributes;
    const plan = planLaunch(attributes);
    for (let runNumber = 1; ; runNumber++) {
      const recording = await startRecording({
        ...plan,
        collector,
        measures: attributes.measure,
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
      const outcome = await this.follow(recording, runNumber);
      if (attributes.test && (await recording.result).output) {
        // A test that fails at once is no program that could not start.
        outcome.problem = undefined;
      }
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
    const result = await recording.result;
    const { exitCode, stopped, problem, fatalError } = result;
    for (const note of notesOf(result)) {
      this.tell({ kind: 'output', text: `Heatline: ${note}\n`, category: 'console' });
    }
    const failed = exitCode !== 0 && !stopped;
    const errorLine = failed ? (fatalError ?? failureCause(exitCode, this.stderr)) : undefined;
    return { exitCode, stopped, problem, errorLine };
  }

  private relay(text: string, stream: 'stdout' | 'stderr'): void {
    if (stream === 'stderr') {
      this.stderr = (this.stderr + text).slice(-STDERR_TAIL);
    }
    this.tell({ kind: 'output', text, category: stream });
  }

  private failure(error: unknown): Outcome {
    if (this.stopping.signal.aborted) {
      return { stopped: true };
    }
    return {
      stopped: false,
      problem: error instanceof Error ? error.message : String(error),
      code: codeOf(error),
    };
  }
}
