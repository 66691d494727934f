import { readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { attempt } from '../attempt';
import { readRoll } from './roll';
import { outputOf } from './run-tool';
import { LISTING_SCRIPT, parseListing, type DatedProcess } from './windows-listing';

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  /** Empty where the system does not tell, as for another user's process. */
  executable: string;
  commandLine: string;
}

/** Every process that has not ended. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  switch (process.platform) {
    case 'linux':
      return listFromProc();
    case 'win32':
      return listWindowsProcesses();
    default:
      return listFromPs();
  }
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie in a container whose first process reaps none.
    return process.platform !== 'linux' || readProcStatus(pid).state !== 'Z';
  } catch {
    return false;
  }
}

/** Whether a recording's Node still runs. On Windows, its id alone may be another's by now. */
export function runsInRecording(folder: string, pid: number): boolean {
  return isRunning(pid) && (process.platform !== 'win32' || readRoll(folder).includes(pid));
}

/** Whether a process runs that had this id at `time`, in milliseconds since 1970. */
export async function isRunningSince(pid: number, time: number): Promise<boolean> {
  const bootTime = Date.now() - uptime() * 1000;
  if (time < bootTime || !isRunning(pid)) {
    return false;
  }
  // Only Windows reuses an id soon. Without a list, the process is taken to be the same.
  const listing = process.platform === 'win32' ? await listWindowsProcesses() : [];
  return !listing.some((entry) => entry.pid === pid && entry.startedAt > time);
}

/** Linux lists the children of a process's main thread in one small file. Elsewhere: none. */
export function childrenIfCheap(pid: number): number[] {
  const list = attempt(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
  return list?.match(/\d+/g)?.map(Number) ?? [];
}

/** Slim containers have no `ps`. */
function listFromProc(): ProcessEntry[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    try {
      const { state, parentPid } = readProcStatus(pid);
      const commandLine = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
      const executable = attempt(() => readlinkSync(`/proc/${pid}/exe`)) ?? '';
      return state === 'Z' ? [] : { pid, parentPid, executable, commandLine };
    } catch {
      return []; // It ended while the list was being read.
    }
  });
}

/** Linux only. Throws if there is no such process. */
export function readProcStatus(pid: number): { state: string; parentPid: number } {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The fields follow the name, which is in brackets and may contain anything.
  const [state, parentPid] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state, parentPid: Number(parentPid) };
}

async function listFromPs(): Promise<ProcessEntry[]> {
  // Some versions of `ps` take all that follows an `=` for the column's heading.
  const columns = ['pid=', 'ppid=', 'ucomm=', 'args='].flatMap((column) => ['-o', column]);
  const table = await outputOf('ps', ['-A', '-ww', ...columns]);
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)$/gm)];
  return rows.map(([, pid, parentPid, executable, commandLine]) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    executable,
    commandLine,
  }));
}

/** Empty if PowerShell is missing, forbidden or too slow. */
export async function listWindowsProcesses(): Promise<DatedProcess[]> {
  const flags = ['-NoProfile', '-NonInteractive', '-Command'];
  return parseListing(await outputOf('powershell.exe', [...flags, LISTING_SCRIPT]));
}
