// A reporter of vitest's: it leaves out other files, and marks when the chosen tests ran.
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '../../../record/attempt';
import { chosenSuite, mark, monotonicAt, takeOrder, type HookOrder } from './hook-order';

/** The parts of vitest's objects that are used here. */
interface Task {
  name: string;
  type: string;
  /** Set on a file, which is the outermost suite. */
  filepath?: string;
  suite?: Task;
  file: Task;
  result?: { startTime?: number; duration?: number };
}

/** Before vitest 3, a project and a file. */
type Specification = { moduleId: string } | [project: unknown, file: string];

type Sequencer = new (vitest: unknown) => {
  sort(files: Specification[]): Promise<Specification[]>;
};

interface Vitest {
  config: { sequence: { sequencer: Sequencer } };
  state: { idMap: Map<string, Task> };
}

/** vitest kills its worker after a file, and the inspector saves samples twice a second or more. */
const LAST_SAMPLES_MS = 600;

const order = takeOrder();

class TestTimeReporter {
  private vitest: Vitest | undefined;
  /** By file, when its last chosen test so far ended, on the wall clock. */
  private readonly ends = new Map<Task, number>();

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    if (order) {
      attempt(() => runOnly(order.file, vitest));
    }
  }

  /** The news comes late, but with the times as they were. The worker waits for the answer. */
  async onTaskUpdate(updates: [id: string, ...rest: unknown[]][]): Promise<void> {
    if (order && attempt(() => this.markEdges(order, updates))) {
      await delay(LAST_SAMPLES_MS);
    }
  }

  /** The end waits for the file's, since a test that never yields is not heard of. True once marked. */
  private markEdges(order: HookOrder, updates: [id: string, ...rest: unknown[]][]): boolean {
    for (const [id] of updates) {
      const task = this.vitest?.state.idMap.get(id);
      if (task && task.type !== 'suite') {
        this.noteTest(order, task);
      }
    }
    const finished = [...this.ends].filter(([file]) => file.result?.duration !== undefined);
    for (const [file, end] of finished) {
      mark(order, 'end', monotonicAt(end), process.pid);
      this.ends.delete(file);
    }
    return finished.length > 0;
  }

  private noteTest(order: HookOrder, test: Task): void {
    const { startTime, duration = 0 } = test.result ?? {};
    if (startTime === undefined) {
      return;
    }
    if (!this.ends.has(test.file)) {
      const suite = chosenSuite(order, suitesAround(test), ({ name }) => name);
      mark(order, 'start', monotonicAt(suite?.result?.startTime ?? startTime), process.pid);
    }
    this.ends.set(test.file, Math.max(this.ends.get(test.file) ?? 0, startTime + duration));
  }
}

/** A file on vitest's command line also chooses every other whose path contains it. */
function runOnly(file: string, { config: { sequence } }: Vitest): void {
  const isChosen = (specification: Specification): boolean =>
    resolve(Array.isArray(specification) ? specification[1] : specification.moduleId) === file;
  sequence.sequencer = class extends sequence.sequencer {
    override sort(files: Specification[]): Promise<Specification[]> {
      return super.sort(files.some(isChosen) ? files.filter(isChosen) : files);
    }
  };
}

/** The outermost first, without the file. */
function suitesAround({ suite }: Task): Task[] {
  return suite && suite.filepath === undefined ? [...suitesAround(suite), suite] : [];
}

// vitest imports this bundle, and an import takes all of `module.exports` for the default.
module.exports = TestTimeReporter;
