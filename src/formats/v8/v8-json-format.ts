import { basename } from 'node:path';
import { InputError } from '../../model/input-error';
import { knowledge } from '../../model/measurements';
import type { Thread } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import { NotAProfile, type Format } from '../format';
import * as Byte from '../json/byte';
import { JsonStream } from '../json/json-stream';
import { JsonFault, OUT_OF_BYTES } from '../json/scalar-scanner';
import { addV8Profile, CPU_PROFILE_KNOWLEDGE } from './add-v8-profile';
import { isFromBun, mendBunProfile } from './bun-profile';
import { CpuProfileReader } from './cpu-profile-reader';
import { isFromDeno, mendDenoProfile } from './deno-profile';
import { importedScripts } from './imported-scripts';
import { TraceReader, type ThreadProfile } from './trace-reader';

/** What `node --cpu-prof` and `--heap-prof` name their files: date, time, process id, thread id, number. */
const NODE_FILE_NAME = /^(?:CPU|Heap)\.\d+\.\d+\.(\d+)\.(\d+)\.\d+\./;
/** An inspector reply saved whole is `{ "result": { "profile": … } }`. */
const WRAPPERS = ['result', 'profile'];

/** A `.cpuprofile` or a Chrome trace. Only a key, which may come late, tells which. */
export const v8JsonFormat: Format = {
  name: '.cpuprofile, Chrome trace',
  recognises: (head) => /^\s*(\{\s*("|\}|$)|\[\s*(\{|\]|$))/.test(new TextDecoder().decode(head)),

  async read({ path, chunks }, builder) {
    const document = new V8Document(new JsonStream(chunks));
    const fault = await document.read();
    const threads = document.threads(path, builder);
    if (fault && !threads.some(({ profile }) => profile.hasSamples)) {
      const doubt =
        fault !== OUT_OF_BYTES && threads.length === 0 ? ', or is in another format' : '';
      throw new InputError(
        `${path} ${fault.message} and has no sample to save${doubt}; copy or record it again.`,
      );
    }
    if (threads.length === 0) {
      throw document.trace.hasEvents
        ? new InputError(
            `${path} is a trace without samples; record with JavaScript samples on, which in Node takes the category disabled-by-default-v8.cpu_profiler.`,
          )
        : new NotAProfile(
            `${path} is JSON but not a profile that Heatline reads; open a .cpuprofile or a trace.`,
          );
    }
    if (fault) {
      builder.warnOfLoss(
        `${basename(path)} ${fault.message}; only what comes before that is shown.`,
      );
    }
    for (const thread of threads) {
      await addThread(thread, path, builder);
    }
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
      } else if (wrappers.includes(key) && first === Byte.OPEN_BRACE) {
        await this.readObject(wrappers.slice(wrappers.indexOf(key) + 1));
      } else if (!(await this.cpuProfile.readMember(key, first))) {
        await stream.step(() => stream.scanner.skipValue());
      }
    });
  }
}

export function threadOfFile(path: string): Thread {
  const [, pid, thread] = NODE_FILE_NAME.exec(basename(path)) ?? [];
  if (pid === undefined) {
    return { name: 'main' };
  }
  return { name: thread === '0' ? 'main' : `worker ${thread}`, process: 'node', pid: Number(pid) };
}

async function addThread(
  { info, profile }: ThreadProfile,
  path: string,
  builder: ProfileBuilder,
): Promise<void> {
  const thread = builder.addThread(info, CPU_PROFILE_KNOWLEDGE);
  if (profile.sampleLine.length > 0) {
    thread.knows = knowledge({ positions: 'leaf' });
  }
  let texts: Map<string, string> | undefined;
  if (profile.isExport) {
    thread.knows = { ...thread.knows, rawTicks: false };
  } else if (isFromBun(profile)) {
    mendBunProfile(profile, builder);
    thread.knows = knowledge({ positions: 'function' });
    thread.samples.skipsWaits = true;
  } else if (profile.tickLine.length > 0 && isFromDeno(profile)) {
    texts = await mendDenoProfile(profile, builder);
  }
  const scriptOf = importedScripts(builder, {
    urls: profile.callFrames.map(({ url }) => url),
    source: info.pid === undefined ? path : `process ${info.pid}`,
    texts,
  });
  const time = addV8Profile(profile, builder, thread.samples, { scriptOf, shareStacks: false });
  thread.knows = { ...thread.knows, time };
}
