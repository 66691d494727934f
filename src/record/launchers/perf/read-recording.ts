import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { NOTHING_SAMPLED } from '../launcher';
import {
  describeNode,
  warnOfUnloggedProcesses,
} from '../../../formats/v8-log/folder/describe-launch';
import { recordedLogs } from '../../../formats/v8-log/folder/log-name';
import { readWithoutTicks } from '../../../formats/v8-log/code/read-without-ticks';
import type { Profile } from '../../../model/profile';
import { ProfileBuilder } from '../../../model/profile-builder';
import type { Progress } from '../../../model/progress';
import type { CodeKeeper } from './code-keeper';
import type { PerfEvent } from './events';
import { readSamples, type SampleListener } from './perf-script';
import type { PerfTool } from './perf-tool';
import { SampledProcess, type ThreadLog } from './sampled-process';

interface PerfRecording {
  perf: PerfTool;
  events: PerfEvent[];
  /** Holds V8's logs. */
  folder: string;
  /** perf's own file. */
  data: string;
  /** Absent in a recording that is being recovered. */
  keeper?: CodeKeeper;
}

/** Joins perf's samples with what V8 logged about its code. */
export async function readRecording(
  recording: PerfRecording,
  progress: Progress,
): Promise<Profile> {
  progress.onProgress?.("Reading perf's samples", 0);
  const builder = new ProfileBuilder('recorded');
  const events = new Map(
    recording.events.map(({ tag, scale, metric }) => [
      tag,
      { scale, metric: builder.addMetric(metric) },
    ]),
  );
  const processes = await readProcesses(recording, builder);
  let lost = 0;
  const listener: SampleListener = {
    onSample(sample) {
      const event = events.get(sample.event);
      if (event) {
        processes.get(sample.pid)?.add(sample, event.metric, sample.period * event.scale);
      }
    },
    onMapping: (pid, mapping) => processes.get(pid)?.files.add(mapping),
    onLoss: (count) => (lost += count),
  };
  await readSamples(recording.perf, recording.data, listener, progress.signal);

  if (lost > 0) {
    builder.warn(
      `perf lost ${lost} samples that came too fast, so the figures are too low; use a longer interval, or a period such as page-faults/period=10/.`,
    );
  }
  const [first] = processes.values();
  if (!first) {
    builder.warn(NOTHING_SAMPLED);
  } else if (builder.threads.length === 0) {
    first.addUnsampledThread();
  }
  // All events are one measurement, also where a thread had none of one kind.
  for (const { samples } of builder.threads) {
    events.forEach(({ metric }) => samples.valuesOf(metric));
  }
  return builder.build();
}

/** By process id. Programs other than Node are left out, and so are starters such as npm. */
async function readProcesses(
  { folder, keeper }: PerfRecording,
  builder: ProfileBuilder,
): Promise<Map<number, SampledProcess>> {
  const files = await readdir(folder);
  warnOfUnloggedProcesses(builder, files);
  const logsByPid = new Map<number, ThreadLog[]>();
  for (const { file, pid, startedAt } of recordedLogs(files)) {
    const log = await readWithoutTicks(join(folder, file), builder);
    describeNode(builder, log);
    logsByPid.set(pid, [...(logsByPid.get(pid) ?? []), { log, startedAt }]);
  }
  const processes = new Map<number, SampledProcess>();
  for (const [pid, logs] of logsByPid) {
    const { mark, isStarter } = logs[0].log;
    if (!mark && !isStarter) {
      builder.warn(
        "A Node process is not in this run, because it did not load Heatline's preload; use the precise collector.",
      );
    } else if (mark && !isStarter) {
      processes.set(pid, new SampledProcess(builder, mark, logs, keeper?.codeOf(pid)));
    }
  }
  return processes;
}
