import type * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { HOVER_COMMANDS, STORED_SCHEME, type ServerState } from '../../protocol/requests';

/** Speaks to one server process. Restarts, and what the user hears of them, are not its job. */
export class ServerClient extends LanguageClient {
  constructor(
    module: string,
    state: ServerState,
    outputChannel: vscode.LogOutputChannel,
    onExit: () => void,
  ) {
    super(
      'heatline',
      'Heatline',
      { module, transport: TransportKind.ipc },
      {
        // Heat can fall in a file of any language: .vue and .svelte through maps, C++ from VTune.
        documentSelector: [{ scheme: 'file' }, { scheme: STORED_SCHEME }],
        initializationOptions: () => state,
        markdown: { isTrusted: { enabledCommands: HOVER_COMMANDS } },
        outputChannel,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          closed: () => {
            onExit();
            return { action: CloseAction.DoNotRestart, message: 'The server has stopped.' };
          },
        },
      },
    );
  }

  /** Only logs. The library would raise a notification for each try, even if the next succeeds. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
