import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { methodOf, REVEAL_COMMAND, STORED_SCHEME } from '../../protocol/requests';
import type { Notifications, Requests, ServerState } from '../../protocol/requests';

const REQUEST_CANCELLED = -32800;
const REQUEST_FAILED = -32803;

/** Starts the language server at the first request, and again if it dies. */
export class ServerConnection implements vscode.Disposable {
  private readonly progressEmitter = new vscode.EventEmitter<Notifications['progress']>();
  private readonly restartEmitter = new vscode.EventEmitter<void>();
  readonly onProgress = this.progressEmitter.event;
  readonly onDidRestart = this.restartEmitter.event;
  private client: Promise<LanguageClient> | undefined;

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
    const client = await (this.client ??= this.start());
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
    const client = await this.client;
    await client?.sendNotification(methodOf(name), params).catch(() => {});
  }

  dispose(): void {
    this.client?.then((client) => client.dispose()).catch(() => {});
  }

  private async start(): Promise<LanguageClient> {
    // Loaded here, so that activation stays quick for a user who profiles nothing today.
    const { LanguageClient, RevealOutputChannelOn, State, TransportKind } =
      await import('vscode-languageclient/node');
    const client = new LanguageClient(
      'heatline',
      'Heatline',
      { module: this.module, transport: TransportKind.ipc },
      {
        // Heat can fall in a file of any language: .vue and .svelte through maps, C++ from VTune.
        documentSelector: [{ scheme: 'file' }, { scheme: STORED_SCHEME }],
        initializationOptions: () => this.state,
        markdown: { isTrusted: { enabledCommands: [REVEAL_COMMAND] } },
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.onNotification(methodOf('progress'), (progress: Notifications['progress']) =>
      this.progressEmitter.fire(progress),
    );
    await client.start();
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.restartEmitter.fire();
      }
    });
    return client;
  }
}

function explain(error: unknown): Error {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === REQUEST_CANCELLED) {
    return new vscode.CancellationError();
  }
  if (code === REQUEST_FAILED && error instanceof Error) {
    return new Error(error.message);
  }
  return new Error("Heatline's server stopped, perhaps out of memory, and restarts; try again.");
}
