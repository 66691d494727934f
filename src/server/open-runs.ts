import { stat } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { compareRuns, followRecording, openRun } from '../engine/engine';
import type { Comparison, Progress, Run, RunSource, Workspace } from '../engine/engine';
import { runKey } from '../protocol/requests';
import type { ComparisonRef, RunRef } from '../protocol/runs';

interface OpenRun {
  run: Promise<Run>;
  /** Tells when its files have been written anew. */
  stamp: Promise<string>;
  source?: Promise<RunSource>;
}

/** A run that nothing holds stays this long, as a look at a run is often followed by another. */
const GRACE_MS = 3000;

/** The runs in memory. Any run that is asked for is opened, so a restart loses nothing. */
export class OpenRuns {
  private readonly runs = new Map<string, OpenRun>();
  private held = new Set<string>();
  private workspace: Workspace = { workspaceFolders: [] };
  private lastComparison: { runs: Run[]; baseCount: number; comparison: Comparison } | undefined;
  private busy = 0;
  private readonly sweeper = setTimeout(() => this.freeUnheld(), GRACE_MS).unref();

  /** Paths were matched against the old workspace, so every run has to be read again. */
  setWorkspace(workspace: Workspace): void {
    if (JSON.stringify(workspace) !== JSON.stringify(this.workspace)) {
      this.workspace = workspace;
      this.runs.clear();
    }
  }

  hold(runs: RunRef[]): void {
    this.held = new Set(runs.map(runKey));
    this.sweeper.refresh();
  }

  get(ref: RunRef): Promise<Run> {
    this.sweeper.refresh();
    return (this.runs.get(runKey(ref)) ?? this.read(ref)).run;
  }

  /** Like `get`, but catches up with a live recording or a changed file. */
  async getFresh(ref: RunRef, progress: Progress): Promise<Run> {
    const stamp = await stampOf(ref);
    const known = this.runs.get(runKey(ref));
    const isCurrent = known && !ref.live && [await known.stamp, MISSING].includes(stamp);
    return isCurrent ? this.get(ref) : this.read(ref, progress, known).run;
  }

  async compare({ base, head }: ComparisonRef): Promise<Comparison> {
    const runs = await Promise.all([...base, ...head].map((ref) => this.get(ref)));
    const last = this.lastComparison;
    const isLast = last?.baseCount === base.length && last.runs.length === runs.length;
    if (isLast && last.runs.every((run, index) => run === runs[index])) {
      return last.comparison;
    }
    const comparison = await compareRuns(runs.slice(0, base.length), runs.slice(base.length));
    this.lastComparison = { runs, baseCount: base.length, comparison };
    return comparison;
  }

  private read(ref: RunRef, progress?: Progress, earlier?: OpenRun): OpenRun {
    const key = runKey(ref);
    const source = ref.live
      ? (earlier?.source ?? followRecording(ref.paths[0], this.workspace))
      : undefined;
    // A live recording is read by one look at a time.
    const reading = source
      ? Promise.all([source, earlier?.run]).then(([look]) => look(progress))
      : openRun(ref.paths, this.workspace, progress);
    // A live recording's folder goes when its run is saved. What was read stays good till then.
    const run = source && earlier ? reading.catch(() => earlier.run) : reading;
    const entry = { run, source, stamp: stampOf(ref) };
    this.runs.set(key, entry);
    this.busy++;
    void run
      .catch(() => this.runs.get(key) === entry && this.runs.delete(key))
      .finally(() => {
        this.busy--;
        this.sweeper.refresh();
      });
    return entry;
  }

  private freeUnheld(): void {
    const unheld = [...this.runs.keys()].filter((key) => !this.held.has(key));
    if (unheld.length > 0 && this.busy === 0) {
      unheld.forEach((key) => this.runs.delete(key));
      this.lastComparison = undefined;
      collectGarbage();
    }
  }
}

const MISSING = 'missing';

async function stampOf({ paths }: RunRef): Promise<string> {
  try {
    const stats = await Promise.all(paths.map((path) => stat(path)));
    return stats.map(({ size, mtimeMs }) => `${size}@${mtimeMs}`).join();
  } catch {
    return MISSING;
  }
}

/** An idle server allocates nothing, so without this it would sit on a closed run's columns. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  setImmediate(runInNewContext('() => gc()') as () => void);
}
