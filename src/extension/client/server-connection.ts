import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CodedError, codeOf } from '../../catalog/errors';
import { methodOf } from '../../protocol/requests';
import type { Notifications, Requests, ServerState } from '../../protocol/requests';
import { notify, reportFailure } from '../messages';
import { CRASH_LIMIT, Supervisor } from './supervisor';

const REQUEST_CANCELLED = -32800;
const REQUEST_FAILED = -32803;

/** Starts the language server at the first request, and again if it dies. */
export class ServerConnection implements vscode.Disposable {
  private readonly progressEmitter = new vscode.EventEmitter<Notifications['progress']>();
  private readonly restartEmitter = new vscode.EventEmitter<void>();
  private readonly crashLoopEmitter = new vscode.EventEmitter<void>();
  readonly onProgress = this.progressEmitter.event;
  readonly onDidRestart = this.restartEmitter.event;
  /** What is shown may be what kills the server, so the listener must stop showing it. */
  readonly onCrashLoop = this.crashLoopEmitter.event;
  private readonly supervisor = new Supervisor<LanguageClient>({
    start: (onExit) => this.start(onExit),
    onCrash: () => this.restart(),
    onCrashLoop: () => this.endCrashLoop(),
  });
  /** Shared by all servers, so that the last words of one that died can still be read. */
  private output: vscode.LogOutputChannel | undefined;

  /** Each new server starts from `state`, which its owners keep current. */
  constructor(
    private readonly module: string,
    readonly state: ServerState,
  ) {}

  async request<Name extends keyof Requests>(
    name: Name,
    params: Requests[Name]['params'],
    token: vscode.CancellationToken = new vscode.CancellationTokenSource().token,
  ): Promise<Requests[Name]['result']> {
    const client = await this.supervisor.server();
    try {
      return await client.sendRequest(methodOf(name), params, token);
    } catch (error) {
      throw explain(error);
    }
  }

  /** A server that is not running hears nothing: it gets the state when it starts. */
  async notify<Name extends 'settings' | 'hold'>(
    name: Name,
    params: Notifications[Name],
  ): Promise<void> {
    const client = await this.supervisor.running();
    await client?.sendNotification(methodOf(name), params).catch(() => {});
  }

  dispose(): void {
    this.supervisor
      .running()
      .then((client) => client?.dispose())
      .catch(() => {});
  }

  private async start(onExit: () => void): Promise<LanguageClient> {
    // Loaded here, so that activation stays quick for a user who profiles nothing today.
    const { ServerClient } = await import('./server-client');
    this.output ??= vscode.window.createOutputChannel('Heatline', { log: true });
    const client = new ServerClient(this.module, this.state, this.output, onExit);
    client.onNotification(methodOf('progress'), (progress: Notifications['progress']) =>
      this.progressEmitter.fire(progress),
    );
    await client.start();
    return client;
  }

  private restart(): void {
    this.supervisor.server().then(() => this.restartEmitter.fire(), reportFailure);
  }

  private endCrashLoop(): void {
    this.crashLoopEmitter.fire();
    const { crashes, minutes } = CRASH_LIMIT;
    notify(
      'error',
      `Heatline's server stopped ${crashes} times within ${minutes} minutes, perhaps out of memory, so no heat is shown now; open the profile again, or a smaller one.`,
      { 'Show Output': () => this.output?.show() },
    );
  }
}

function explain(error: unknown): Error {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === REQUEST_CANCELLED) {
    return new vscode.CancellationError();
  }
  if (code === REQUEST_FAILED && error instanceof Error) {
    return new CodedError(error.message, codeOf('data' in error && error.data));
  }
  return new Error("Heatline's server stopped, perhaps out of memory; try again.");
}
