import { closeSync, existsSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { recordedLogs } from '../../../formats/v8-log/folder/log-name';
import { attempt } from '../../attempt';
import { JitDump } from './jit-dump';
import { NewestCode } from './newest-code';

/** The machine code of that size which was at `address` at `time`, if it was kept. */
export type CodeBytes = (address: number, size: number, time: number) => Uint8Array | undefined;

interface WatchedProcess {
  /** An open descriptor of its dump. */
  dump?: number;
  /** By the name of a thread's log. */
  newest: Map<string, NewestCode>;
  hasEnded: boolean;
}

const POLL_MS = 50;

/** Node 20 can write its dump only to the program's folder, so V8 is told to unlink it at once. */
export function dumpFlags(folder: string): string[] {
  return ['--perf-prof', `--perf-prof-path=${folder}`, '--perf-prof-delete-file'];
}

/** Keeps the machine code of each process readable after the process has ended. */
export class CodeKeeper {
  private readonly processes = new Map<number, WatchedProcess>();
  private timer: NodeJS.Timeout | undefined;

  /** A process is known by the logs that it writes to `folder`. */
  constructor(private readonly folder: string) {}

  watch(): void {
    this.timer = setInterval(() => this.poll(), POLL_MS).unref();
  }

  codeOf(pid: number): CodeBytes {
    const watched = this.processes.get(pid);
    const dump = watched?.dump === undefined ? undefined : new JitDump(watched.dump);
    const threads = [...(watched?.newest.values() ?? [])];
    return (address, size, time) =>
      dump?.bytesAt(address, size, time) ??
      threads.map((newest) => newest.bytesAt(address, size)).find(Boolean);
  }

  close(): void {
    clearInterval(this.timer);
    for (const { dump } of this.processes.values()) {
      if (dump !== undefined) {
        closeSync(dump);
      }
    }
  }

  /** A process can end, or close a file, between any two looks at it. */
  private poll(): void {
    for (const { pid, file } of recordedLogs(attempt(() => readdirSync(this.folder)) ?? [])) {
      const watched: WatchedProcess = this.processes.get(pid) ?? {
        newest: new Map(),
        hasEnded: false,
      };
      this.processes.set(pid, watched);
      watched.hasEnded ||= !existsSync(`/proc/${pid}`);
      if (!watched.hasEnded) {
        watched.dump ??= attempt(() => openDump(pid));
        const newest = watched.newest.get(file) ?? new NewestCode(pid, join(this.folder, file));
        watched.newest.set(file, newest);
        attempt(() => newest.update());
      }
    }
  }
}

/** An unlinked file can still be opened through the descriptor of a process that has it open. */
function openDump(pid: number): number | undefined {
  const link = readdirSync(`/proc/${pid}/fd`)
    .map((descriptor) => `/proc/${pid}/fd/${descriptor}`)
    .find((path) => attempt(() => readlinkSync(path))?.includes(`/jit-${pid}.dump`));
  return link === undefined ? undefined : openSync(link, 'r');
}
