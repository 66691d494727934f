import { listProcesses } from '../processes/process-list';
import { isNodeExecutable } from '../command/find-program';

export interface NodeProcess {
  pid: number;
  commandLine: string;
}

/** The Node.js processes of this machine apart from this one, the highest id first. */
export async function listNodeProcesses(): Promise<NodeProcess[]> {
  const processes = await listProcesses();
  return processes
    .filter(({ pid, executable }) => pid !== process.pid && isNodeExecutable(executable))
    .map(({ pid, commandLine }) => ({ pid, commandLine }))
    .sort((a, b) => b.pid - a.pid);
}
