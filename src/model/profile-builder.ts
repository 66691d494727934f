import { FrameTableBuilder, FunctionTableBuilder, StackTableBuilder } from './code-tables';
import {
  NONE,
  POSITION_LEVELS,
  TIME_METRIC,
  type Deopt,
  type Knowledge,
  type MachineCode,
  type Metric,
  type MetricIndex,
  type Profile,
  type RunInfo,
  type SampleTable,
  type Script,
  type ScriptIndex,
  type ThreadIndex,
  type ThreadInfo,
} from './profile';
import { SampleList } from './sample-list';

export interface ThreadBuilder {
  index: ThreadIndex;
  info: ThreadInfo;
  samples: SampleList;
}

const USUAL_KNOWLEDGE: Knowledge = {
  positions: 'function',
  time: true,
  stacks: true,
  sampleCounts: true,
  vmStates: false,
  deopts: false,
  originalPositions: false,
};

/** Readers fill this; several may fill one, and their threads then make one run. */
export class ProfileBuilder {
  readonly run: RunInfo = {};
  readonly scripts: Script[] = [];
  readonly capturedFiles = new Map<string, string>();
  readonly functions = new FunctionTableBuilder();
  readonly frames = new FrameTableBuilder();
  readonly stacks = new StackTableBuilder();
  readonly threads: ThreadBuilder[] = [];
  readonly deopts: Deopt[] = [];
  readonly codes: MachineCode[] = [];
  private readonly regions: { title: string; thread: ThreadIndex; samples: SampleList }[] = [];
  private readonly metrics: Metric[] = [];
  private readonly warnings = new Set<string>();
  private readonly scriptsByUrl = new Map<string, ScriptIndex[]>();
  private knows: Knowledge | undefined;

  warn(sentence: string): void {
    this.warnings.add(sentence);
  }

  /** Each reader says what its input knows. The run knows what all of them do. */
  declareKnowledge(differences: Partial<Knowledge>): void {
    const declared = { ...USUAL_KNOWLEDGE, ...differences };
    this.knows = this.knows ? commonKnowledge(this.knows, declared) : declared;
  }

  /** The same URL with the same text is one script, in whichever process it ran. */
  addScript(script: Script): ScriptIndex {
    const namesakes = this.scriptsByUrl.get(script.url) ?? [];
    const known = namesakes.find((index) => this.scripts[index].text === script.text);
    if (known !== undefined) {
      return known;
    }
    const index = this.addDistinctScript(script);
    namesakes.push(index);
    this.scriptsByUrl.set(script.url, namesakes);
    return index;
  }

  /** For a script that its URL does not identify, such as one of many `eval`s. */
  addDistinctScript(script: Script): ScriptIndex {
    return this.scripts.push(script) - 1;
  }

  addMetric(metric: Metric): MetricIndex {
    const known = this.metrics.findIndex(({ name }) => name === metric.name);
    return known === NONE ? this.metrics.push(metric) - 1 : known;
  }

  addThread(info: ThreadInfo): ThreadBuilder {
    const thread = { index: this.threads.length, info, samples: new SampleList() };
    this.threads.push(thread);
    return thread;
  }

  addRegion(title: string, thread: ThreadIndex): SampleList {
    const samples = new SampleList();
    this.regions.push({ title, thread, samples });
    return samples;
  }

  /** The profile so far. A live recording goes on adding, and builds again. */
  build(): Profile {
    const lists = [...this.threads, ...this.regions].map(({ samples }) => samples);
    const needsTime = this.metrics.length === 0 || lists.some((list) => list.isWeighedByTime);
    const timeMetric = needsTime ? this.addMetric(TIME_METRIC) : NONE;
    const toTable = (list: SampleList): SampleTable =>
      list.toTable(this.metrics.length, timeMetric);
    const threads = this.threads.map(({ info, samples }) => ({
      ...info,
      samples: toTable(samples),
    }));
    return {
      run: { ...this.run },
      knows: this.knows ?? USUAL_KNOWLEDGE,
      warnings: [...this.warnings],
      metrics: this.metrics.slice(),
      ...this.timeSpan(threads.map(({ samples }) => samples)),
      scripts: this.scripts.slice(),
      capturedFiles: new Map(this.capturedFiles),
      functions: this.functions.toTable(),
      frames: this.frames.toTable(),
      stacks: this.stacks.toTable(),
      threads,
      regions: this.regions.map((region) => ({ ...region, samples: toTable(region.samples) })),
      deopts: this.deopts.slice(),
      codes: this.codes.slice(),
    };
  }

  private timeSpan(tables: SampleTable[]): { startTime: number; endTime: number } {
    let startTime = Infinity;
    let endTime = -Infinity;
    tables.forEach(({ time }, thread) => {
      const declared = this.threads[thread].samples;
      if (time) {
        startTime = Math.min(startTime, declared.startTime ?? Infinity, time[0]);
        endTime = Math.max(endTime, declared.endTime ?? -Infinity, time[time.length - 1]);
      }
    });
    return startTime <= endTime ? { startTime, endTime } : { startTime: 0, endTime: 0 };
  }
}

function commonKnowledge(a: Knowledge, b: Knowledge): Knowledge {
  const levels = [a, b].map(({ positions }) => POSITION_LEVELS.indexOf(positions));
  return {
    positions: POSITION_LEVELS[Math.min(...levels)],
    time: a.time && b.time,
    stacks: a.stacks && b.stacks,
    sampleCounts: a.sampleCounts && b.sampleCounts,
    vmStates: a.vmStates && b.vmStates,
    deopts: a.deopts && b.deopts,
    originalPositions: a.originalPositions && b.originalPositions,
  };
}
