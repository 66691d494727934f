import { readFile, readdir, readlink } from 'node:fs/promises';
import { outputOf } from '../run-tool';

const TCP_LISTEN = '0A';

/** The TCP ports on which a process listens. */
export async function listeningPorts(pid: number): Promise<number[]> {
  if (process.platform === 'linux') {
    return portsFromProc(pid);
  }
  if (process.platform === 'win32') {
    // The state's name is translated, but only a listening socket has the remote port 0.
    const row = new RegExp(`^ *TCP +\\S+:(\\d+) +\\S+:0 +\\S+ +${pid}\\s*$`, 'gm');
    return portsIn(await outputOf('netstat', ['-ano']), row);
  }
  const args = ['-nP', '-a', '-p', String(pid), '-iTCP', '-sTCP:LISTEN', '-Fn'];
  return portsIn(await outputOf('lsof', args), /^n.*:(\d+)$/gm);
}

function portsIn(table: string, row: RegExp): number[] {
  return [...table.matchAll(row)].map(([, port]) => Number(port));
}

async function portsFromProc(pid: number): Promise<number[]> {
  // A descriptor may close, or the process end, at any moment.
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const files = await Promise.all(
    descriptors.map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')),
  );
  // This process's table, not the other's: a port in another network namespace is out of reach.
  const table = await readFile('/proc/net/tcp', 'utf8');
  return table.split('\n').flatMap((row) => {
    const [, address, , state, , , , , , inode] = row.trim().split(/ +/);
    const isListening = state === TCP_LISTEN && files.includes(`socket:[${inode}]`);
    return isListening ? parseInt(address.split(':')[1], 16) : [];
  });
}
