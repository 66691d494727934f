/** What follows V8's own `isolate-ADDRESS-PID-`. V8 puts the time in milliseconds for `%t`. */
export const LOG_NAME_PATTERN = '%t.log';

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
}

/** The logs among the files of a recording's folder, in the order in which they were started. */
export function recordedLogs(files: string[]): RecordedLog[] {
  const logs = files.flatMap((file) => {
    const { pid, startedAt } = parseLogName(file) ?? {};
    return pid === undefined || startedAt === undefined ? [] : { file, pid, startedAt };
  });
  const mainFiles = new Map<number, string>();
  return logs
    .sort((a, b) => a.startedAt - b.startedAt)
    .map((log) => {
      const mainFile = mainFiles.get(log.pid) ?? log.file;
      mainFiles.set(log.pid, mainFile);
      return { ...log, mainFile };
    });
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
