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
const DETACH = join(__dirname, 'detach.js');
const IS_WINDOWS = process.platform === 'win32';
/** A shell's start-up files can be slow. */
export const PATIENCE_MS = 60_000;

/** Runs a script, with its arguments, as Node would. */
export type TerminalStarter = (script: string[]) => Promise<void>;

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
    const started = (inTerminal ?? inBackground)([RECORDER, address]);
    const [socket] = await Promise.race([connected, started.then(giveUpLater)]);
    return new Channel(socket);
  } finally {
    server.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** The recorder must outlive this process, in order to save the run and leave the program in order. */
async function inBackground(script: string[]): Promise<void> {
  const child = spawn(process.execPath, IS_WINDOWS ? [DETACH, ...script] : script, {
    // The editor's executable behaves as Node only with this.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  });
  child.unref();
  await once(child, 'spawn');
}

async function giveUpLater(): Promise<never> {
  await delay(PATIENCE_MS, undefined, { ref: false });
  throw new Error('The recorder did not start; if it was sent to a terminal, look there for why.');
}
