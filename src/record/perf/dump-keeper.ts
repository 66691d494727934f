import { closeSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { recordedLogs } from '../../formats/v8-log/log-name';
import { JitDump } from './jit-dump';

const POLL_MS = 50;

/** Node 20 can write the dump only to the program's folder, so V8 is told to unlink it at once. */
export function dumpFlags(folder: string): string[] {
  return ['--perf-prof', `--perf-prof-path=${folder}`, '--perf-prof-delete-file'];
}

/** Holds each process's unlinked dump open, which keeps it readable after the process has ended. */
export class DumpKeeper {
  /** By process id. `undefined` if the process ended before it was seen. */
  private readonly files = new Map<number, number | undefined>();
  private timer: NodeJS.Timeout | undefined;

  /** A process is known by the log that it writes to `folder`. */
  constructor(private readonly folder: string) {}

  watch(): void {
    this.timer = setInterval(() => this.findNewDumps(), POLL_MS).unref();
  }

  read(pid: number): JitDump | undefined {
    const file = this.files.get(pid);
    return file === undefined ? undefined : new JitDump(file);
  }

  close(): void {
    clearInterval(this.timer);
    for (const file of this.files.values()) {
      if (file !== undefined) {
        closeSync(file);
      }
    }
  }

  private findNewDumps(): void {
    for (const { pid } of recordedLogs(attempt(() => readdirSync(this.folder)) ?? [])) {
      if (!this.files.has(pid)) {
        this.findDumpOf(pid);
      }
    }
  }

  private findDumpOf(pid: number): void {
    const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`));
    const link = descriptors
      ?.map((descriptor) => `/proc/${pid}/fd/${descriptor}`)
      .find((path) => attempt(() => readlinkSync(path))?.includes(`/jit-${pid}.dump`));
    if (link || !descriptors) {
      this.files.set(pid, link ? attempt(() => openSync(link, 'r')) : undefined);
    }
  }
}

/** A process can end, or close a file, between any two looks at it. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
