// A PostgreSQL of the benchmark's own: on loopback, in a scratch folder, with a random password.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import which from 'which';
import { TOOLS } from '../../test/support/nodes';

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;
const READY = 'ready to accept connections';

export interface Postgres {
  /** The variables by which a client finds it. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

export async function startPostgres(): Promise<Postgres> {
  const programs = findPrograms();
  const folder = mkdtempSync(join(tmpdir(), 'heatline-postgres-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const options = { ...user, cwd: folder };
  const password = randomUUID();
  writeFileSync(join(folder, 'password'), password);
  if (user) {
    chownSync(folder, user.uid, user.gid);
  }
  const creation = ['-D', 'data', '-U', 'bench', '-A', 'scram-sha-256', '--pwfile=password'];
  execFileSync(join(programs, 'initdb'), [...creation, '--no-sync', '--locale=C'], options);

  const port = String(await freePort());
  const flags = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', port, '-k', ''];
  const server = spawn(join(programs, 'postgres'), flags, options);
  const ended = once(server, 'exit').finally(remove);
  let log = '';
  await new Promise<void>((resolve, reject) => {
    server.stderr.on('data', (text) => (log += String(text)).includes(READY) && resolve());
    ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  return {
    env: {
      PGHOST: '127.0.0.1',
      PGPORT: port,
      PGUSER: 'bench',
      PGPASSWORD: password,
      PGDATABASE: 'postgres',
      PGSSLMODE: 'disable',
    },
    async stop() {
      server.kill('SIGINT');
      await ended;
    },
  };
}

/** Debian keeps them off the PATH. */
function findPrograms(): string {
  const places = ['/usr/lib/postgresql/*/bin/initdb', join(TOOLS, 'postgresql/bin/initdb')];
  const initdb =
    globSync(places, { absolute: true }).at(0) ?? which.sync('initdb', { nothrow: true });
  if (!initdb) {
    throw new Error(
      `This topic needs PostgreSQL; install Debian's postgresql, or conda-forge's in ${join(TOOLS, 'postgresql')}.`,
    );
  }
  return dirname(realpathSync(initdb));
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
