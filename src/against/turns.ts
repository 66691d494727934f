/** Records the two sides in turns until there are enough runs. */
import { randomInt, randomUUID } from 'node:crypto';
import { copyFile } from 'node:fs/promises';
import {
  compareRuns,
  LOOKS,
  openRun,
  SIDES,
  type Comparison,
  type Run,
  type Side,
} from '../engine/engine';
import { InputError } from '../model/input-error';
import type { AgainstRequest, AgainstResult } from './request';
import type { SideRecorder } from './side-recorder';

export interface Series {
  request: AgainstRequest;
  recorders: Record<Side, SideRecorder>;
  /** The same for runs of the same versions and command. Each run's `turn` starts with it. */
  fingerprint: string;
  newPath: (side: Side, round: number) => string;
}

type Outcome = Pick<AgainstResult, 'comparison' | 'ending'>;

export class Turns {
  /** Of the complete rounds. */
  private readonly runs: Record<Side, Run[]> = { base: [], head: [] };
  private standing = '';

  constructor(private readonly series: Series) {}

  get rounds(): number {
    return this.runs.base.length;
  }

  /** Takes over the earlier rounds, as far as they are of this series. */
  async resume(earlier: Record<Side, string[]>): Promise<void> {
    const count = Math.min(earlier.base.length, earlier.head.length);
    for (let round = 0; round < count; round++) {
      const paths = { base: earlier.base[round], head: earlier.head[round] };
      const runs = await this.open(paths);
      const turn = runs.base.view('overview', {}, {}).run.turn;
      if (!turn?.startsWith(this.series.fingerprint)) {
        return;
      }
      await this.add(paths, runs);
    }
  }

  async record(): Promise<Outcome> {
    const { budget, signal } = this.series.request;
    const deadline = AbortSignal.timeout(1000 * budget.seconds);
    const end = signal ? AbortSignal.any([signal, deadline]) : deadline;
    try {
      while (this.rounds < budget.runs) {
        await this.recordRound(end);
        // After the first round, a wrong metric is refused and a run without samples is noticed.
        const outcome = [1, ...LOOKS].includes(this.rounds) ? await this.look() : undefined;
        if (outcome) {
          return outcome;
        }
      }
    } catch (error) {
      if (!end.aborted) {
        throw error;
      }
    }
    if (this.rounds === 0) {
      signal?.throwIfAborted();
      throw new InputError(
        `One run of each side did not end within ${budget.seconds} s; compare a command that ends by itself, or allow more time.`,
      );
    }
    const spent = this.rounds < budget.runs ? 'out of time' : 'out of runs';
    return { comparison: await this.compare(), ending: signal?.aborted ? 'cancelled' : spent };
  }

  /** A coin decides who goes first, so that no rhythm of the machine can favour one side. */
  private async recordRound(end: AbortSignal): Promise<void> {
    const { request, recorders, fingerprint, newPath } = this.series;
    const round = this.rounds + 1;
    const most = request.budget.runs;
    request.onProgress?.(`Round ${round} of at most ${most}${this.standing}`, this.rounds / most);
    const paths = { base: newPath('base', round), head: newPath('head', round) };
    const turn = `${fingerprint} ${randomUUID()}`;
    for (const side of randomInt(2) === 0 ? SIDES : SIDES.toReversed()) {
      await recorders[side].record(paths[side], turn, end);
    }
    await this.add(paths, await this.open(paths));
  }

  /** Gives the outcome if more runs would add nothing to it. */
  private async look(): Promise<Outcome | undefined> {
    const comparison = await this.compare();
    const query = { table: 'functions', limit: 0 } as const;
    const { summary } = comparison.view('table', this.series.request.comparison, query);
    const { isSettled, withheld, moreRuns } = summary;
    if (withheld.length > 0) {
      return { comparison, ending: 'withheld' };
    }
    if (!LOOKS.includes(this.rounds)) {
      return undefined;
    }
    this.standing = moreRuns === null ? '' : `, and about ${this.rounds + moreRuns} may settle it`;
    return isSettled ? { comparison, ending: 'settled' } : undefined;
  }

  private compare(): Promise<Comparison> {
    return compareRuns(this.runs.base, this.runs.head);
  }

  private async open(paths: Record<Side, string>): Promise<Record<Side, Run>> {
    const workspace = { workspaceFolders: [this.series.request.cwd] };
    return {
      base: await openRun([paths.base], workspace),
      head: await openRun([paths.head], workspace),
    };
  }

  /** A round is kept at once, so that a later one that fails does not cost it. */
  private async add(paths: Record<Side, string>, runs: Record<Side, Run>): Promise<void> {
    const { keep } = this.series.request;
    const round = this.rounds + 1;
    for (const side of SIDES) {
      this.runs[side].push(runs[side]);
      if (keep) {
        await copyFile(paths[side], keep(side, round));
      }
    }
  }
}
