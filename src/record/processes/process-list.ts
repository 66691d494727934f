import { readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { attempt } from '../attempt';
import { outputOf } from '../run-tool';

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
      return listFromPowerShell();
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
  const table = await outputOf('ps', ['-A', '-ww', '-o', 'pid=,ppid=,ucomm=,args=']);
  return entriesOf(table, /^ *(\d+) +(\d+) +(\S+) +(.*)$/gm);
}

async function listFromPowerShell(): Promise<ProcessEntry[]> {
  const script =
    'Get-CimInstance Win32_Process | ForEach-Object ' +
    '{ ($_.ProcessId, $_.ParentProcessId, $_.Name, $_.CommandLine) -join [char]9 }';
  const table = await outputOf('powershell.exe', ['-NoProfile', '-Command', script]);
  return entriesOf(table, /^(\d+)\t(\d+)\t([^\t]*)\t(.*)$/gm);
}

function entriesOf(table: string, row: RegExp): ProcessEntry[] {
  return [...table.matchAll(row)].map(([, pid, parentPid, executable, commandLine]) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    executable,
    commandLine,
  }));
}
