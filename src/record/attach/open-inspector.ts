/** Has a process open its inspector, and finds the port without touching its other servers. */
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../model/input-error';
import { isRunning } from '../processes/process-list';
import { listeningPorts, type ListeningPort } from './listening-ports';
import { listNodeProcesses } from './node-processes';

const OPENING_PATIENCE_MS = 5000;
const CLOSING_PATIENCE_MS = 2000;
const POLL_MS = 25;
const USUAL_PORT = 9229;
const INSPECT_FLAG =
  /(?:^|\s)--(?:inspect(?:-brk|-wait|-port)?|debug-port)(?:[= ](?:\S*:)?(\d+))?(?=\s|$)/g;
const WHILE_OPEN = 'any local user can run code in it, until it ends or calls inspector.close()';

export interface InspectorPort extends ListeningPort {
  pid: number;
  /** Whether it was opened for this recording, and is to be closed after it. */
  wasOpened: boolean;
}

/**
 * A port that was open before the request counts only if the process's flags name it. The flags
 * can be out of sight or out of date, so any other is known by appearing at the request.
 */
export async function openInspector(pid: number): Promise<InspectorPort> {
  // The request is a signal that would end any other kind of program.
  const found = (await listNodeProcesses()).find((entry) => entry.pid === pid);
  if (!found) {
    throw new InputError(
      `There is no Node.js process ${pid} of this user; "heatline attach --list" shows those that run.`,
    );
  }
  const declared = declaredPort(`${await nodeOptionsOf(pid)} ${found.commandLine}`);
  const before = await listeningPorts(pid);
  const open = before.find(({ port }) => port === declared);
  if (open) {
    return { ...open, pid, wasOpened: false };
  }
  requestInspector(pid);
  let appeared: ListeningPort[] = [];
  const deadline = performance.now() + OPENING_PATIENCE_MS;
  while (performance.now() < deadline) {
    await delay(POLL_MS);
    if (!isRunning(pid)) {
      throw new InputError(
        `Process ${pid} ended after SIGUSR1, which asks Node to open its inspector. If it has a handler of its own for that signal, start it with --inspect and attach with --port.`,
      );
    }
    const now = await listeningPorts(pid);
    appeared = now.filter(({ port }) => !before.some((old) => old.port === port));
    const opened = appeared.find(({ port }) => port === declared) ?? onlyLoopbackPort(appeared);
    if (opened) {
      return { ...opened, pid, wasOpened: true };
    }
  }
  throw new InputError(explainNoPort(pid, declared, before, appeared));
}

/** A sentence for the user if a port that was opened for the recording does not close now. */
export async function checkClosed({ pid, port }: InspectorPort): Promise<string | undefined> {
  const deadline = performance.now() + CLOSING_PATIENCE_MS;
  while ((await listeningPorts(pid)).some((open) => open.port === port)) {
    if (performance.now() > deadline) {
      return `The inspector of process ${pid} is still open on port ${port}. If the process is only busy, it closes when its event loop turns; otherwise ${WHILE_OPEN}.`;
    }
    await delay(POLL_MS);
  }
  return undefined;
}

/** For a port that never answered, so that nothing could ask it to close. */
export function explainUnreachable({ pid, port }: InspectorPort): string {
  return `Process ${pid} opened port ${port} for its inspector, but does not give its address there; attach with --url and the address on its stderr. The port is still open: ${WHILE_OPEN}.`;
}

/** The last flag wins, as in Node. 0 lets the system choose. */
function declaredPort(options: string): number | undefined {
  const flags = [...options.matchAll(INSPECT_FLAG)];
  const port = flags.findLast(([, number]) => number !== undefined)?.[1];
  return flags.length === 0 ? undefined : Number(port ?? USUAL_PORT);
}

/** Only Linux shows another process's environment. */
async function nodeOptionsOf(pid: number): Promise<string> {
  const environment = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '');
  return /(?:^|\0)NODE_OPTIONS=([^\0]*)/.exec(environment)?.[1] ?? '';
}

/** Unless told otherwise, the inspector listens on the loopback interface, and a server on all. */
function onlyLoopbackPort(ports: ListeningPort[]): ListeningPort | undefined {
  const local = ports.filter(({ host }) => host === '::1' || host.startsWith('127.'));
  // `localhost` can stand for both kinds of address.
  return local.every(({ port }) => port === local[0].port) ? local.at(0) : undefined;
}

function requestInspector(pid: number): void {
  try {
    // SIGUSR1, or its stand-in on Windows. `node inspect -p` does the same.
    (process as unknown as { _debugProcess(pid: number): void })._debugProcess(pid);
  } catch {
    throw new InputError(`Process ${pid} cannot be signalled; attach as the user who runs it.`);
  }
}

function explainNoPort(
  pid: number,
  declared: number | undefined,
  before: ListeningPort[],
  appeared: ListeningPort[],
): string {
  const listOf = (ports: ListeningPort[]): string =>
    [...new Set(ports.map(({ port }) => port))].join(', ');
  if (appeared.length > 0) {
    return `Process ${pid} began to listen on port ${listOf(appeared)}, and Heatline cannot tell its inspector from a server; its stderr names the inspector's port, to give with --port. That port is still open: ${WHILE_OPEN}.`;
  }
  const openAlready =
    before.length > 0
      ? `Its inspector may be open already (it listens on ${listOf(before)}): then attach with --port. Or port`
      : 'Port';
  return `Process ${pid} opened no port for its inspector. ${openAlready} ${declared || USUAL_PORT} may be taken, or the program handles SIGUSR1 itself: then start it with --inspect=PORT. If it is only blocked in a system call, the inspector opens when that returns, and stays open.`;
}
