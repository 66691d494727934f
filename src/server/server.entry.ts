/** The language server: the only process of the editor that reads profiles. */
import {
  createConnection,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  TextDocuments,
  TextDocumentSyncKind,
  type CancellationToken,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { deriveSourceRoot, InputError, type Progress } from '../engine/engine';
import { fromEditorLine, methodOf } from '../protocol/requests';
import type { Notifications, Requests, ServerSettings, ServerState } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { storedScript } from './documents';
import { locate } from './locate';
import { OpenRuns } from './open-runs';
import type { Painter } from './painter';
import { ShownHeat } from './shown-heat';

const PROGRESS_INTERVAL_MS = 100;

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const runs = new OpenRuns();
const heat = new ShownHeat(runs, documents);

function onRequest<Name extends keyof Requests>(
  name: Name,
  answer: (
    params: Requests[Name]['params'],
    token: CancellationToken,
  ) => Requests[Name]['result'] | Promise<Requests[Name]['result']>,
): void {
  connection.onRequest(
    methodOf(name),
    async (params: Requests[Name]['params'], token: CancellationToken) => {
      try {
        return await answer(params, token);
      } catch (error) {
        throw toResponseError(error);
      }
    },
  );
}

function toResponseError(error: unknown): ResponseError<unknown> {
  if (error instanceof InputError) {
    return new ResponseError(LSPErrorCodes.RequestFailed, error.message, { code: error.code });
  }
  if (error instanceof Error && error.name === 'AbortError') {
    return new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled');
  }
  connection.console.error(error instanceof Error ? String(error.stack) : String(error));
  const message = 'Heatline itself failed; its output channel has the details.';
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}

function progressOf(run: RunRef, token: CancellationToken): Progress {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  // The token of a request that was cancelled while it waited in the queue fires no event.
  if (token.isCancellationRequested) {
    controller.abort();
  }
  let lastSent = { time: 0, message: '' };
  return {
    signal: controller.signal,
    onProgress: (message, fraction) => {
      const time = performance.now();
      if (message !== lastSent.message || time - lastSent.time > PROGRESS_INTERVAL_MS) {
        lastSent = { time, message };
        const params: Notifications['progress'] = { run, message, fraction };
        void connection.sendNotification(methodOf('progress'), params);
      }
    },
  };
}

/** The editor asks for these by itself, and would show an error for each file and keystroke. */
function quietPainter(uri: string): Promise<Painter | null> {
  return heat.painterFor(documents.get(uri)).catch(() => null);
}

const withDiagnostics = new Set<string>();

async function publishDiagnostics(uri: string): Promise<void> {
  const diagnostics = (await quietPainter(uri))?.diagnostics() ?? [];
  if (withDiagnostics.delete(uri) || diagnostics.length > 0) {
    if (diagnostics.length > 0) {
      withDiagnostics.add(uri);
    }
    await connection.sendDiagnostics({ uri, diagnostics });
  }
}

function repaint(): void {
  connection.sendRequest('workspace/codeLens/refresh').catch(() => {});
  documents.keys().forEach((uri) => void publishDiagnostics(uri));
}

function applySettings(settings: ServerSettings): void {
  const { workspaceFolders, sourceRoots } = settings;
  runs.setWorkspace({ workspaceFolders, sourceRoots });
  heat.settings = settings;
}

connection.onInitialize(({ initializationOptions }) => {
  const { settings, held, shown } = initializationOptions as ServerState;
  applySettings(settings);
  runs.hold(held);
  heat.restore(shown);
  return {
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      codeLensProvider: {},
      hoverProvider: true,
    },
  };
});

connection.onNotification(methodOf('settings'), (settings: Notifications['settings']) => {
  applySettings(settings);
  repaint();
});
connection.onNotification(methodOf('hold'), (held: Notifications['hold']) => runs.hold(held.runs));

connection.onCodeLens(async ({ textDocument }) =>
  heat.settings?.codeLens ? (await quietPainter(textDocument.uri))?.lenses() : [],
);
connection.onHover(async ({ textDocument, position }) => {
  const value = (await quietPainter(textDocument.uri))?.hover(fromEditorLine(position.line));
  return value ? { contents: { kind: MarkupKind.Markdown, value } } : null;
});
documents.onDidChangeContent(({ document }) => void publishDiagnostics(document.uri));
documents.onDidClose(({ document }) => void publishDiagnostics(document.uri));

onRequest('open', async (ref, token) => {
  const run = await runs.getFresh(ref, progressOf(ref, token));
  if (ref.live) {
    repaint();
  }
  return run.view('overview', {}, {});
});
onRequest('show', async ({ shown }) => {
  await heat.show(shown);
  repaint();
  return null;
});
onRequest('view', async ({ run, name, selection, query }) =>
  (await runs.get(run)).view(name, selection, query),
);
onRequest('comparisonView', async ({ comparison, name, options, query }) =>
  (await runs.compare(comparison)).view(name, options, query),
);
onRequest('export', async ({ run, selection, format, output, title }) => {
  await (await runs.get(run)).export(selection, format, output, title);
  return null;
});
onRequest('documentHeat', ({ uri }) => {
  const document = documents.get(uri);
  return document ? heat.documentHeat(document) : null;
});
onRequest('highlights', () => heat.highlights());
onRequest('locate', async (place) => locate(await runs.get(place.run), place, documents));
onRequest('versions', ({ file }) => heat.versions(file));
onRequest('storedText', async (source) => {
  const { file } = source;
  const run = await runs.get(source.run);
  const script = storedScript(run, source);
  const text = script && run.textOf(script.script);
  if (text === undefined) {
    throw new InputError(`The run has no text for ${file}; record it again with its sources.`);
  }
  return text;
});
onRequest('sourceRoot', ({ file, chosen }) => deriveSourceRoot(file, chosen));
onRequest('assembly', ({ uri, line }) => heat.assembly(documents.get(uri), fromEditorLine(line)));
onRequest('tests', async ({ path, text }) => {
  const { findTests } = await import('./tests/find-tests');
  return findTests(path, text);
});

documents.listen(connection);
connection.listen();
