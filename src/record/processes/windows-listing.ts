/** Windows' list of processes, and what it proves about who started whom. */
import type { ProcessEntry } from './process-list';

/** Windows counts 100 ns steps from 1601. */
const STEPS_PER_MS = 10_000;
const MS_BEFORE_1970 = 11_644_473_600_000;

/**
 * For Windows PowerShell 5.1, also in the constrained mode of a managed machine, where only the
 * choice of encoding fails. A command line may hold line breaks, which must not pass for rows.
 */
export const LISTING_SCRIPT = [
  'try { [Console]::OutputEncoding = [Text.Encoding]::UTF8 } catch {};',
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object {',
  '($_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc(), $_.Name,',
  "($_.CommandLine -replace '\\s', ' ')) -join [char]9 }",
].join(' ');
const ROW = /^\uFEFF?(\d+)\t(\d+)\t(\d+)\t([^\t]*)\t?(.*)$/gm;

export interface DatedProcess extends ProcessEntry {
  /** In milliseconds since 1970. */
  startedAt: number;
}

/** A time during which an id is known to have been that of one of the program's processes. */
export interface Tenure {
  pid: number;
  from: number;
  until: number;
}

/** Text that is no row, such as PowerShell's refusal, is passed over. */
export function parseListing(table: string): DatedProcess[] {
  return [...table.matchAll(ROW)].map(([, pid, parentPid, steps, executable, commandLine]) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    startedAt: Number(steps) / STEPS_PER_MS - MS_BEFORE_1970,
    executable,
    commandLine,
  }));
}

/**
 * The listed processes that are the program's, parents first.
 *
 * A process keeps its parent's id after that parent has ended and the id has gone to another. If
 * Explorer was started by a process 700 at 08:00, and the program is process 700 since 09:00,
 * Explorer looks like its child. So a child counts only if it started within its parent's tenure.
 */
export function membersIn(listing: DatedProcess[], known: Tenure[]): DatedProcess[] {
  const members = new Set<DatedProcess>();
  const tenures = [...known];
  // The loop also visits the tenures that it adds.
  for (const { pid, from, until } of tenures) {
    const startedWithin = listing.filter(
      ({ startedAt }) => from <= startedAt && startedAt <= until,
    );
    const itself = startedWithin.filter((entry) => entry.pid === pid);
    const children = startedWithin.filter((entry) => entry.parentPid === pid);
    for (const entry of [...itself, ...children].filter((entry) => !members.has(entry))) {
      members.add(entry);
      tenures.push({ pid: entry.pid, from: entry.startedAt, until: Infinity });
    }
  }
  return [...members];
}
