/** What follows V8's own `isolate-ADDRESS-PID-`. V8 puts the time in milliseconds for `%t`. */
export const LOG_NAME_PATTERN = '%t.log';

const PROCESS_MARK = /^(\d+)-(\d+)\.started$/;

interface LogName {
  pid: number;
  /** Milliseconds since 1970. Only the logs that Heatline asked for have it. */
  startedAt: number | undefined;
}

export interface RecordedLog {
  file: string;
  pid: number;
  startedAt: number;
  /** The log of the process's main thread, which may be this one. */
  mainFile: string;
  mainStartedAt: number;
}

/** The logs among the files of a recording's folder, in the order in which they were started. */
export function recordedLogs(files: string[]): RecordedLog[] {
  const logs = files.flatMap((file) => {
    const { pid, startedAt } = parseLogName(file) ?? {};
    return pid === undefined || startedAt === undefined ? [] : { file, pid, startedAt };
  });
  logs.sort((a, b) => a.startedAt - b.startedAt);
  const marked = new Set(
    files.flatMap((file) => {
      const [, pid, time] = PROCESS_MARK.exec(file)?.map(Number) ?? [];
      return pid ? (logs.findLast((log) => log.pid === pid && log.startedAt <= time) ?? []) : [];
    }),
  );
  const mains = new Map<number, (typeof logs)[number]>();
  return logs.map((log) => {
    const main = marked.has(log) ? log : (mains.get(log.pid) ?? log);
    mains.set(log.pid, main);
    return { ...log, mainFile: main.file, mainStartedAt: main.startedAt };
  });
}

/**
 * On Windows one id can serve several processes of a run. So each leaves an empty file of this name
 * before it starts a worker, and the last log before that time is its main thread's.
 */
export function processMarkName(pid: number, time: number): string {
  return `${pid}-${time}.started`;
}

export function parseLogName(name: string): LogName | undefined {
  const match = /^isolate-\w+-(\d+)-(?:(\d+)\.log$)?/.exec(name);
  if (!match) {
    return undefined;
  }
  return { pid: Number(match[1]), startedAt: match[2] ? Number(match[2]) : undefined };
}

/** A process that started without the log's flags leaves an empty file of such a name. */
export const UNLOGGED_SUFFIX = '.unlogged';
