import { readFile, readdir, readlink } from 'node:fs/promises';
import { SocketAddress } from 'node:net';
import { outputOf } from '../processes/run-tool';

const TCP_LISTEN = '0A';

export interface ListeningPort {
  /** The IP address that it is bound to. */
  host: string;
  port: number;
}

/** The TCP ports on which a process listens. */
export async function listeningPorts(pid: number): Promise<ListeningPort[]> {
  if (process.platform === 'linux') {
    return portsFromProc(pid);
  }
  if (process.platform === 'win32') {
    // The state's name is translated, but only a listening socket has the remote port 0.
    const row = new RegExp(`^ *TCP +(\\S+):(\\d+) +\\S+:0 +\\S+ +${pid}\\s*$`, 'gm');
    return portsIn(await outputOf('netstat', ['-ano']), row);
  }
  const args = ['-nP', '-a', '-p', String(pid), '-iTCP', '-sTCP:LISTEN', '-Fn'];
  return portsIn(await outputOf('lsof', args), /^n(.*):(\d+)$/gm);
}

function portsIn(table: string, row: RegExp): ListeningPort[] {
  return [...table.matchAll(row)].map(([, host, port]) => ({
    host: host === '*' ? '0.0.0.0' : host.replace(/[[\]]/g, ''),
    port: Number(port),
  }));
}

async function portsFromProc(pid: number): Promise<ListeningPort[]> {
  // A descriptor may close, or the process end, at any moment.
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const files = await Promise.all(
    descriptors.map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')),
  );
  // This process's tables, not the other's: a port in another network namespace is out of reach.
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const rows = tables.flatMap((table) => table.split('\n'));
  return rows.flatMap((row) => {
    const [, address, , state, , , , , , inode] = row.trim().split(/ +/);
    if (state !== TCP_LISTEN || !files.includes(`socket:[${inode}]`)) {
      return [];
    }
    const [host, port] = address.split(':');
    return { host: hostFromProc(host), port: parseInt(port, 16) };
  });
}

/** The table has little-endian words of four bytes: 127.0.0.1 is `0100007F`. */
function hostFromProc(hex: string): string {
  const bytes = Buffer.from(hex, 'hex').swap32();
  if (bytes.length === 4) {
    return bytes.join('.');
  }
  const address = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return new SocketAddress({ address, family: 'ipv6' }).address;
}
