import { isIPv6 } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import { listeningPorts } from './listening-ports';
import { listNodeProcesses } from './node-processes';

export type AttachTarget = { pid: number } | { port: number; host?: string } | { url: string };

export interface InspectorAddress {
  /** Of the WebSocket. */
  url: string;
  /** Whether the inspector was opened for this recording, and is to be closed after it. */
  wasOpened: boolean;
}

export const ANSWER_PATIENCE_MS = 5000;
const POLL_MS = 50;
const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 9229;

const targetsSchema = v.looseTuple([
  v.object({ webSocketDebuggerUrl: v.pipe(v.string(), v.url()) }),
]);

export async function findInspector(target: AttachTarget): Promise<InspectorAddress> {
  if ('pid' in target) {
    return openInspector(target.pid);
  }
  if ('port' in target) {
    return { url: await askForUrl(target.port, target.host), wasOpened: false };
  }
  if (!/^wss?:\/\//i.test(target.url) || !URL.canParse(target.url)) {
    throw new InputError(`"${target.url}" is not the ws:// address that node --inspect prints.`);
  }
  return { url: target.url, wasOpened: false };
}

async function askForUrl(port: number, host: string = LOOPBACK): Promise<string> {
  const address = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  try {
    const response = await fetch(`http://${address}/json/list`, {
      redirect: 'error',
      signal: AbortSignal.timeout(ANSWER_PATIENCE_MS),
    });
    const [{ webSocketDebuggerUrl }] = v.parse(targetsSchema, await response.json());
    // Behind a tunnel, the address that the process knows itself by is of no use.
    return `ws://${address}${new URL(webSocketDebuggerUrl).pathname}`;
  } catch {
    throw new InputError(
      `No Node.js inspector answers at ${address}; start the program with --inspect=${port}, or attach by its process id.`,
    );
  }
}

/** Only the process's own inspector port is ever contacted, never a guess. */
async function openInspector(pid: number): Promise<InspectorAddress> {
  // The request is a signal that would end any other kind of program.
  const found = (await listNodeProcesses()).find((entry) => entry.pid === pid);
  if (!found) {
    throw new InputError(
      `There is no Node.js process ${pid} of this user; "heatline attach --list" shows those that run.`,
    );
  }
  const portsBefore = await listeningPorts(pid);
  const flag = /--inspect(?:-brk|-wait|-port)?=(?:\S*:)?(\d+)/.exec(found.commandLine);
  const declaredPort = flag ? Number(flag[1]) : USUAL_PORT;
  if (portsBefore.includes(declaredPort)) {
    return { url: await askForUrl(declaredPort), wasOpened: false };
  }
  requestInspector(pid);
  const deadline = performance.now() + ANSWER_PATIENCE_MS;
  while (performance.now() < deadline) {
    await delay(POLL_MS);
    const opened = (await listeningPorts(pid)).filter((port) => !portsBefore.includes(port));
    const port = opened.find((candidate) => declaredPort === 0 || candidate === declaredPort);
    if (port !== undefined) {
      return { url: await askForUrl(port), wasOpened: true };
    }
  }
  throw new InputError(
    `Process ${pid} did not open its inspector, perhaps because port ${declaredPort || USUAL_PORT} is taken or another port is open already; start it with --inspect=PORT and attach to that port.`,
  );
}

function requestInspector(pid: number): void {
  try {
    // SIGUSR1, or its stand-in on Windows. `node inspect -p` does the same.
    (process as unknown as { _debugProcess(pid: number): void })._debugProcess(pid);
  } catch {
    throw new InputError(`Process ${pid} cannot be signalled; attach as the user who runs it.`);
  }
}
