import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Channel, type News, type Order } from './channel';

const RECORDER = join(__dirname, 'debug-recorder.js');
const IS_WINDOWS = process.platform === 'win32';
/** A shell's start-up files can be slow. */
export const PATIENCE_MS = 60_000;
/** The editor's executable behaves as Node only with this. */
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

export type TerminalStarter = (command: string[], env: Record<string, string>) => Promise<void>;

/** Starts the recorder, in a terminal if there is a way to, and waits for it to call back. */
export async function startRecorder(
  inTerminal: TerminalStarter | undefined,
  signal: AbortSignal,
): Promise<Channel<News, Order>> {
  // Only its owner can enter this folder, and so reach the socket.
  const folder = await mkdtemp(join(tmpdir(), 'heatline-'));
  const address = IS_WINDOWS
    ? `\\\\.\\pipe\\heatline-${randomBytes(16).toString('hex')}`
    : join(folder, 'socket');
  const server = createServer();
  try {
    await once(server.listen(address), 'listening');
    const connected = once(server, 'connection', { signal }) as Promise<[Socket]>;
    // On Windows the editor's executable has no console, so it cannot hand one to the program.
    const node = inTerminal && IS_WINDOWS ? 'node' : process.execPath;
    const started = (inTerminal ?? inBackground)([node, RECORDER, address], AS_NODE);
    const [socket] = await Promise.race([connected, started.then(giveUpLater)]);
    return new Channel(socket);
  } finally {
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}

async function inBackground([node, ...args]: string[], env: Record<string, string>): Promise<void> {
  const child = spawn(node, args, {
    env: { ...process.env, ...env },
    stdio: 'ignore',
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  child.unref();
  await once(child, 'spawn');
}

async function giveUpLater(): Promise<never> {
  await delay(PATIENCE_MS, undefined, { ref: false });
  throw new Error('The recorder did not start; if it was sent to a terminal, look there for why.');
}
