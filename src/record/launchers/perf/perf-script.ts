import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { InputError } from '../../../model/input-error';
import { failureOf } from '../../processes/run-tool';
import { tagOf } from './events';
import type { PerfTool } from './perf-tool';

export interface PerfSample {
  pid: number;
  tid: number;
  /** Milliseconds on the monotonic clock. */
  time: number;
  period: number;
  /** The tag of its event. */
  event: string;
  /** The running instruction, then the return addresses. */
  frames: PerfFrame[];
}

export interface PerfFrame {
  /** As perf prints it: see `MappedFiles`. */
  address: number;
  /** The native function there. Empty if perf found none. */
  symbol: string;
  file: string;
}

/** Executable bytes of a file in a process. */
export interface Mapping {
  file: string;
  start: number;
  size: number;
  /** Of `start` in the file. */
  offset: number;
}

export interface SampleListener {
  onSample(sample: PerfSample): void;
  onMapping(pid: number, mapping: Mapping): void;
  /** The kernel had no room for this many samples. */
  onLoss(count: number): void;
}

/** `4711/4712  8205.123456789:  1000000 heatline_0:`, with an indented line for each frame. */
const HEADING = /^ *(\d+)\/(\d+) +([\d.]+): +(\d+) +(\S+):/;
/** `b51915 v8::internal::Builtin_JsonParse (/usr/bin/node)` */
const FRAME = /^\t *([\da-f]+) (?:\[unknown\])?(.*?) \(([/[].*)\)$/;
const MAPPING = /PERF_RECORD_MMAP2? (\d+)\/\d+: \[(\w+)\((\w+)\) @ (\w+).*?\]: \S+ (.*)/;
const LOSS = /PERF_RECORD_LOST lost (\d+)/;

/** Has `perf script` print the samples of `data`, in order of time. */
export async function readSamples(
  perf: PerfTool,
  data: string,
  listener: SampleListener,
  signal?: AbortSignal,
): Promise<void> {
  const fields = 'pid,tid,time,period,event,ip,sym,dso';
  const options = [
    '--fields',
    fields,
    '--ns',
    '--no-inline',
    '--show-mmap-events',
    '--show-lost-events',
  ];
  const { command, cwd, env } = perf.invocation(['script', '--input', data, ...options]);
  const script = spawn(command[0], command.slice(1), { cwd, env, signal, detached: true });
  let output = '';
  script.stderr.setEncoding('utf8').on('data', (text: string) => (output += text));
  const parser = new SampleParser(listener);
  createInterface({ input: script.stdout }).on('line', (line) => parser.readLine(line));
  const [status] = (await once(script, 'close')) as [number | null];
  if (status !== 0) {
    throw new InputError(
      `perf could not read its own recording (${failureOf({ output })}); check that the temporary folder has room, and record again.`,
    );
  }
}

class SampleParser {
  private sample: PerfSample | undefined;

  constructor(private readonly listener: SampleListener) {}

  readLine(line: string): void {
    if (line.startsWith('\t')) {
      const [, address = '0', symbol = '', file = ''] = FRAME.exec(line) ?? [];
      this.sample?.frames.push({ address: parseInt(address, 16), symbol, file });
      return;
    }
    // An empty line ends each sample.
    if (this.sample) {
      this.listener.onSample(this.sample);
    }
    this.sample = parseHeading(line);
    if (!this.sample) {
      this.readNotice(line);
    }
  }

  private readNotice(line: string): void {
    const mapping = MAPPING.exec(line);
    if (mapping) {
      const [pid, start, size, offset] = mapping.slice(1).map(Number);
      this.listener.onMapping(pid, { file: mapping[5], start, size, offset });
    }
    const loss = LOSS.exec(line);
    if (loss) {
      this.listener.onLoss(Number(loss[1]));
    }
  }
}

function parseHeading(line: string): PerfSample | undefined {
  const match = HEADING.exec(line);
  if (!match) {
    return undefined;
  }
  const [pid, tid, seconds, period] = match.slice(1).map(Number);
  return { pid, tid, time: seconds * 1000, period, event: tagOf(match[5]), frames: [] };
}
