import { basename } from 'node:path';
import { InputError } from '../../model/input-error';
import type { ThreadInfo } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { NotAProfile, type Format } from '../format';
import * as Byte from '../json/byte';
import { JsonStream } from '../json/json-stream';
import { JsonFault, OUT_OF_BYTES } from '../json/scalar-scanner';
import { addV8Profile } from './add-v8-profile';
import { CpuProfileReader } from './cpu-profile-reader';
import { importedScripts } from './imported-scripts';
import { TraceReader, type ThreadProfile } from './trace-reader';

/** What `node --cpu-prof` names its files: date, time, process id, thread id, number. */
const CPU_PROF_NAME = /^CPU\.\d+\.\d+\.(\d+)\.(\d+)\.\d+\./;
/** An inspector reply saved whole is `{ "result": { "profile": … } }`. */
const WRAPPERS = ['result', 'profile'];

/** A `.cpuprofile` or a Chrome trace. Only a key, which may come late, tells which. */
export const v8JsonFormat: Format = {
  name: '.cpuprofile, Chrome trace',
  recognises: (head) => /^\s*(\{\s*("|\}|$)|\[\s*(\{|\]|$))/.test(new TextDecoder().decode(head)),

  async read({ path, chunks, fileBytes }, builder) {
    const document = new V8Document(new JsonStream(chunks, fileBytes));
    const fault = await document.read();
    const threads = document.threads(path, builder);
    if (fault && !threads.some(({ profile }) => profile.hasSamples)) {
      const doubt = fault !== OUT_OF_BYTES && threads.length === 0 ? ', or is not a profile' : '';
      throw new InputError(
        `${path} ${fault.message} and has no sample to save${doubt}; copy or record it again.`,
      );
    }
    if (threads.length === 0) {
      throw document.trace.hasEvents
        ? new InputError(`${path} is a trace without samples; record with JavaScript samples on.`)
        : new NotAProfile(`${path} is JSON but not a profile; open a .cpuprofile or a trace.`);
    }
    if (fault) {
      builder.warn(`${basename(path)} ${fault.message}; only what comes before that is shown.`);
    }
    addThreads(threads, builder);
  },
};

class V8Document {
  readonly trace: TraceReader;
  private readonly cpuProfile: CpuProfileReader;

  constructor(private readonly stream: JsonStream) {
    this.trace = new TraceReader(stream.scanner);
    this.cpuProfile = new CpuProfileReader(stream);
  }

  /** Gives the fault at which it had to stop, if any. */
  async read(): Promise<JsonFault | undefined> {
    try {
      const isArray = (await this.stream.start()) === Byte.OPEN_BRACKET;
      await (isArray ? this.readEvents() : this.readObject(WRAPPERS));
      await this.stream.finish();
      return undefined;
    } catch (error) {
      if (error instanceof JsonFault) {
        return error;
      }
      throw error;
    }
  }

  threads(path: string, builder: ProfileBuilder): ThreadProfile[] {
    const traced = this.trace.finish((sentence) => builder.warn(sentence));
    const threads = [...traced, { info: threadOfFile(path), profile: this.cpuProfile.finish() }];
    return threads.filter(({ profile }) => profile.nodeId.length > 0);
  }

  private readEvents(): Promise<void> {
    return this.stream.elements(() => this.trace.readEvent());
  }

  private readObject(wrappers: string[]): Promise<void> {
    const { stream } = this;
    return stream.members(async (key) => {
      const first = await stream.step(() => stream.scanner.peek());
      if (key === 'traceEvents') {
        await this.readEvents();
      } else if (key === 'snapshot' && first === Byte.OPEN_BRACE) {
        throw new InputError('This is a heap snapshot; open a CPU profile instead.');
      } else if (wrappers.includes(key) && first === Byte.OPEN_BRACE) {
        await this.readObject(wrappers.slice(wrappers.indexOf(key) + 1));
      } else if (!(await this.cpuProfile.readMember(key, first))) {
        await stream.step(() => stream.scanner.skipValue());
      }
    });
  }
}

function threadOfFile(path: string): ThreadInfo {
  const [, pid, thread] = CPU_PROF_NAME.exec(basename(path)) ?? [];
  if (pid === undefined) {
    return { name: 'main' };
  }
  return { name: thread === '0' ? 'main' : `worker ${thread}`, process: 'node', pid: Number(pid) };
}

function addThreads(threads: ThreadProfile[], builder: ProfileBuilder): void {
  for (const { info, profile } of threads) {
    const scriptOf = importedScripts(
      builder,
      profile.callFrames.map(({ url }) => url),
    );
    const { samples } = builder.addThread(info);
    const time = addV8Profile(profile, builder, samples, { scriptOf, shareStacks: false });
    if (profile.hasSamples) {
      const positions = profile.sampleLine.length > 0 ? 'leaf' : 'line-totals';
      builder.declareKnowledge({ positions, time });
    }
  }
}
