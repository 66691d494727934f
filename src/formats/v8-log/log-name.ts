/** What follows V8's own `isolate-ADDRESS-PID-`. V8 puts the time in milliseconds for `%t`. */
export const LOG_NAME_PATTERN = '%t.log';

export interface LogName {
  pid: number;
  /** Milliseconds since 1970. Only the logs that Heatline asked for have it. */
  startedAt: number | undefined;
}

export function parseLogName(name: string): LogName | undefined {
  const match = /^isolate-\w+-(\d+)-(?:(\d+)\.log$)?/.exec(name);
  if (!match) {
    return undefined;
  }
  return { pid: Number(match[1]), startedAt: match[2] ? Number(match[2]) : undefined };
}
