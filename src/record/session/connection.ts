import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { EventEmitter } from 'node:events';
import type { NodeWorker, Session } from 'node:inspector';

interface NodeCommand<Params extends unknown[] = []> {
  paramsType: Params;
  returnType: void;
}

interface Commands extends ProtocolMapping.Commands {
  'NodeWorker.enable': NodeCommand<[NodeWorker.EnableParameterType]>;
  'NodeWorker.disable': NodeCommand;
  'NodeWorker.detach': NodeCommand<[NodeWorker.DetachParameterType]>;
  'NodeWorker.sendMessageToWorker': NodeCommand<[NodeWorker.SendMessageToWorkerParameterType]>;
  'NodeRuntime.notifyWhenWaitingForDisconnect': NodeCommand<[{ enabled: boolean }]>;
}

interface Events extends ProtocolMapping.Events {
  'NodeWorker.attachedToWorker': [NodeWorker.AttachedToWorkerEventDataType];
  'NodeWorker.detachedFromWorker': [NodeWorker.DetachedFromWorkerEventDataType];
  'NodeWorker.receivedMessageFromWorker': [NodeWorker.ReceivedMessageFromWorkerEventDataType];
  'NodeRuntime.waitingForDisconnect': [];
}

/** The answer to a request that can no longer be served. */
export class ThreadEndedError extends Error {}

/** A typed inspector session with one thread, over any transport. */
export abstract class Connection {
  protected readonly events = new EventEmitter();

  post<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return this.request(method, params[0]) as Promise<Commands[Method]['returnType']>;
  }

  /** For a command whose answer is not needed, to a thread that may have ended. */
  tell<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]['paramsType']
  ): void {
    this.post(method, ...params).catch(() => undefined);
  }

  on<Name extends keyof Events>(name: Name, listener: (params: Events[Name][0]) => void): void {
    this.events.on(name, listener);
  }

  protected abstract request(method: string, params?: object): Promise<unknown>;
}

/** Over a session inside the process. */
export class SessionConnection extends Connection {
  constructor(private readonly session: Session) {
    super();
    session.on('inspectorNotification', ({ method, params }) => this.events.emit(method, params));
  }

  protected request(method: string, params?: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.session.post(method, params, (error, result) =>
        error ? reject(error) : resolve(result),
      );
    });
  }
}

type Message =
  | { id: number; result?: unknown; error?: { message: string } }
  | { id?: undefined; method: string; params: unknown };

/** Over anything that carries text: a WebSocket, or a session that relays to a worker. */
export class TextConnection extends Connection {
  private readonly waiting = new Map<number, (failure?: Error, result?: unknown) => void>();
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly send: (text: string) => void) {
    super();
  }

  receive(text: string): void {
    const message = JSON.parse(text) as Message;
    if (message.id === undefined) {
      this.events.emit(message.method, message.params);
    } else {
      const failure = message.error && new Error(message.error.message);
      this.waiting.get(message.id)?.(failure, message.result);
      this.waiting.delete(message.id);
    }
  }

  close(): void {
    this.isClosed = true;
    this.waiting.forEach((settle) => settle(new ThreadEndedError()));
    this.waiting.clear();
  }

  protected request(method: string, params?: object): Promise<unknown> {
    if (this.isClosed) {
      return Promise.reject(new ThreadEndedError());
    }
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.waiting.set(id, (failure, result) =>
        failure === undefined ? resolve(result) : reject(failure),
      );
      this.send(JSON.stringify({ id, method, params }));
    });
  }
}
