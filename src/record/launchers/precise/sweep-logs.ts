import { closeSync, openSync } from 'node:fs';
import { attempt } from '../../attempt';
import { startCompanion } from '../../processes/companion';

/** Has `log-sweeper.entry.ts` keep empty the logs of processes that outlive the recording. */
export function sweepLogs(logs: { path: string; pid: number }[]): void {
  const opened = logs.flatMap(
    ({ path, pid }) => attempt(() => ({ pid, descriptor: openSync(path, 'r+') })) ?? [],
  );
  if (opened.length === 0) {
    return;
  }
  const descriptors = opened.map(({ descriptor }) => descriptor);
  const pids = opened.map(({ pid }) => String(pid));
  const sweeper = startCompanion('log-sweeper.js', pids, {
    stdio: ['ignore', 'ignore', 'ignore', ...descriptors],
    detached: true,
    cwd: '/',
  });
  sweeper.on('error', () => undefined).unref();
  descriptors.forEach((descriptor) => closeSync(descriptor));
}
