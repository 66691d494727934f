import { get, type IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import { explainUnreachable, openInspector, type InspectorPort } from './open-inspector';

export type AttachTarget = { pid: number } | { port: number; host?: string } | { url: string };

export interface InspectorAddress {
  /** Of the WebSocket. */
  url: string;
  /** The port, if it was opened for this recording and is to be closed after it. */
  opened?: InspectorPort;
}

export const ANSWER_PATIENCE_MS = 5000;
const LOOPBACK = '127.0.0.1';

const targetsSchema = v.looseTuple([
  v.object({ webSocketDebuggerUrl: v.pipe(v.string(), v.url()) }),
]);

export async function findInspector(target: AttachTarget): Promise<InspectorAddress> {
  if ('pid' in target) {
    return askProcess(target.pid);
  }
  if ('port' in target) {
    return { url: await askForUrl(target.port, target.host) };
  }
  if (!/^wss?:\/\//i.test(target.url) || !URL.canParse(target.url)) {
    throw new InputError(`"${target.url}" is not the ws:// address that node --inspect prints.`);
  }
  return { url: target.url };
}

async function askForUrl(port: number, host: string = LOOPBACK): Promise<string> {
  const address = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  try {
    // Not `fetch`, which refuses ports such as 6000, and sets a socket option that Wine lacks.
    const signal = AbortSignal.timeout(ANSWER_PATIENCE_MS);
    const request = get(`http://${address}/json/list`, { agent: false, signal });
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject);
    });
    const [{ webSocketDebuggerUrl }] = v.parse(targetsSchema, await json(response));
    // Behind a tunnel, the address that the process knows itself by is of no use.
    return `ws://${address}${new URL(webSocketDebuggerUrl).pathname}`;
  } catch {
    throw new InputError(
      `No Node.js inspector answers at ${address}; start the program with --inspect=${port}, or attach by its process id.`,
    );
  }
}

async function askProcess(pid: number): Promise<InspectorAddress> {
  const port = await openInspector(pid);
  const host = { '0.0.0.0': LOOPBACK, '::': '::1' }[port.host] ?? port.host;
  try {
    const url = await askForUrl(port.port, host);
    return { url, opened: port.wasOpened ? port : undefined };
  } catch (error) {
    throw port.wasOpened ? new InputError(explainUnreachable(port)) : error;
  }
}
