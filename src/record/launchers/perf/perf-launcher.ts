import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Profile } from '../../../model/profile';
import type { Progress } from '../../../model/progress';
import type { Collection, Launcher, LaunchContext } from '../launcher';
import { withV8Log } from '../../logging/with-v8-log';
import { CodeKeeper, dumpFlags } from './code-keeper';
import { parseEvents } from './events';
import { heldAtStart, PerfSession } from './perf-session';
import { explainFailure, PerfTool } from './perf-tool';
import { readRecording } from './read-recording';

const DATA_FILE = 'perf.data';
/** The names of the events, one on each line, for a recording that has to be recovered. */
const EVENTS_FILE = 'events.txt';

export const perfLauncher: Launcher = { prepare, recover };

async function prepare(context: LaunchContext): Promise<Collection> {
  const { program, options, folder } = context;
  const perf = PerfTool.find(folder, program.env);
  const events = parseEvents(options.events ?? [], options.intervalMicroseconds);
  const names = events.map(({ metric }) => metric.name);
  await perf.check(events, context.signal);
  await writeFile(join(folder, EVENTS_FILE), names.join('\n'));

  // Without the first flag, all interpreted functions look alike on a native stack.
  const flags = ['--interpreted-frames-native-stack', ...dumpFlags(folder)];
  const logged = withV8Log(program, { folder, flags, keepAllTiers: options.keepAllTiers ?? false });
  const data = join(folder, DATA_FILE);
  const session = new PerfSession(
    (target) => perf.recording(events, data, target),
    join(folder, 'perf.messages'),
  );
  const keeper = new CodeKeeper(folder);
  return {
    invocation: heldAtStart(logged),
    started(pid) {
      keeper.watch();
      session.attach(pid);
    },
    async collect(progress) {
      try {
        const failure = await session.finish();
        if (failure !== undefined) {
          throw explainFailure(failure, names.join(' with '));
        }
        return await readRecording({ perf, events, folder, data, keeper }, progress);
      } finally {
        keeper.close();
      }
    },
  };
}

async function recover(path: string, progress: Progress): Promise<Profile> {
  const folder = resolve(path);
  const perf = PerfTool.find(folder, process.env);
  const names = (await readFile(join(folder, EVENTS_FILE), 'utf8')).split('\n');
  // The interval bears only on how the events were to be sampled.
  const events = parseEvents(names, 1);
  return readRecording({ perf, events, folder, data: join(folder, DATA_FILE) }, progress);
}
