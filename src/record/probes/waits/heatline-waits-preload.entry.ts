// Runs before the program in every thread whose waits are measured. It must never break its host.
import { clearInterval, setInterval } from 'node:timers';
import { promiseHooks } from 'node:v8';
import { WAITS_SUFFIX } from '../../../formats/recording/waits/waits-journal';
import { attempt } from '../../attempt';
import { beforeProcessEnds } from '../../process-end';
import { readProbeSettings } from '../probe-settings';
import { ThreadFile } from '../thread-file';
import { CallSites } from './call-sites';
import { LoadReporter } from './load-reporter';
import { WaitSampler } from './wait-sampler';
import { WaitTracker } from './wait-tracker';
import { WaitWriter } from './wait-writer';

/** Node runs timers of one length together, so this is a length that programs seldom use. */
const REPORT_EVERY_MS = 97;

function measureWaits(folder: string): void {
  const file = new ThreadFile(folder, WAITS_SUFFIX);
  if (!file.isWanted) {
    return;
  }
  const writer = new WaitWriter(file);
  const sampler = new WaitSampler(Math.random);
  const load = new LoadReporter(writer, sampler);
  const tracker = new WaitTracker(new CallSites(), sampler, writer);
  const stopHooks = promiseHooks.createHook(tracker.hooks()) as () => void;
  const report = (): void => {
    writer.report();
    load.report(tracker.promiseCount);
    if (!file.isWanted) {
      clearInterval(timer);
      stopHooks();
    }
  };
  const timer = setInterval(() => attempt(report), REPORT_EVERY_MS).unref();
  beforeProcessEnds(() => attempt(report));
}

attempt(() => {
  const settings = readProbeSettings();
  if (settings) {
    measureWaits(settings.folder);
  }
});
