// Drives the built language server over stdio, as the extension does. `npm run build` must have run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import {
  CancellationToken,
  createMessageConnection,
  type Diagnostic,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { methodOf, STORED_SCHEME } from '../../src/protocol/requests';
import type { Notifications, Requests, ServerSettings } from '../../src/protocol/requests';
import type { ServerState, StoredSource } from '../../src/protocol/requests';
import type { RunRef, Shown } from '../../src/protocol/runs';
import type { ComparisonOptions, Selection } from '../../src/protocol/views';
import { ROOT } from './cli';
import { ServedDocument } from './served-document';

const DEFAULT_SETTINGS: Omit<ServerSettings, 'workspaceFolders'> = {
  sourceRoots: {},
  unit: 'percent',
  codeLens: true,
  column: 'cost',
  visible: true,
};

/** One takes a moment to start, so each test has its own. Paths are relative to its folder. */
export class LanguageServer {
  /** The last that was published for each document, by its URI. */
  readonly diagnostics = new Map<string, Diagnostic[]>();
  /** What the server has sent while it read runs. */
  readonly progress: Notifications['progress'][] = [];
  private readonly child = spawn(process.execPath, [join(ROOT, 'dist', 'server.js'), '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  private readonly exited = once(this.child, 'exit');
  readonly connection = createMessageConnection(this.child.stdout, this.child.stdin);

  private constructor(
    readonly folder: string,
    readonly state: ServerState,
  ) {
    const { connection } = this;
    connection.onRequest('workspace/codeLens/refresh', () => null);
    connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
      this.diagnostics.set(uri, diagnostics);
    });
    connection.onNotification(methodOf('progress'), (step) => void this.progress.push(step));
    connection.onNotification('window/logMessage', ({ message }) => console.error(message));
    // Fails the requests under way, which would otherwise wait for the test's timeout.
    connection.onClose(() => connection.dispose());
    connection.listen();
  }

  /** Call it inside a test. The server ends with that test. */
  static start(folder: string, changes: Partial<ServerSettings> = {}) {
    const settings = { ...DEFAULT_SETTINGS, workspaceFolders: [folder], ...changes };
    return new LanguageServer(folder, { settings, held: [], shown: null }).initialize();
  }

  /** Kills this server, and gives a new one that starts from its state. */
  async restart() {
    await this.kill();
    return new LanguageServer(this.folder, this.state).initialize();
  }

  private async initialize() {
    onTestFinished(() => this.kill());
    await this.connection.sendRequest('initialize', {
      processId: null,
      rootUri: null,
      capabilities: {},
      initializationOptions: this.state,
    });
    await this.connection.sendNotification('initialized', {});
    return this;
  }

  private async kill() {
    this.connection.dispose();
    this.child.kill('SIGKILL');
    await this.exited;
  }

  /** Any of Heatline's own requests. */
  request<Name extends keyof Requests>(
    name: Name,
    params: Requests[Name]['params'],
    token = CancellationToken.None,
  ): Promise<Requests[Name]['result']> {
    return this.connection.sendRequest(methodOf(name), params, token);
  }

  configure(changes: Partial<ServerSettings>) {
    Object.assign(this.state.settings, changes);
    return this.connection.sendNotification(methodOf('settings'), this.state.settings);
  }

  runOf(profile: string): RunRef {
    return { paths: [resolve(this.folder, profile)], title: basename(profile) };
  }

  /** Paints a run, and gives its name for further requests. */
  async show(profile: string, selection: Selection = {}) {
    const run = this.runOf(profile);
    await this.paint({ kind: 'run', run, selection }, [run]);
    return run;
  }

  /** Paints a comparison, and gives its name for further requests. */
  async compare(base: string[], head: string[], options: ComparisonOptions = {}) {
    const runsOf = (profiles: string[]) => profiles.map((profile) => this.runOf(profile));
    const comparison = { base: runsOf(base), head: runsOf(head) };
    await this.paint({ kind: 'comparison', comparison, options }, runsOf([...base, ...head]));
    return comparison;
  }

  clear() {
    return this.paint(null, []);
  }

  private async paint(shown: Shown | null, runs: RunRef[]) {
    await Promise.all(runs.map((run) => this.request('open', run)));
    await this.request('show', { shown });
    Object.assign(this.state, { shown, held: runs });
    await this.connection.sendNotification(methodOf('hold'), { runs });
  }

  /** Opens a file as an editor would, with its text on disk unless another is given. */
  open(path: string, text = readFileSync(resolve(this.folder, path), 'utf8')) {
    return ServedDocument.open(this, URI.file(resolve(this.folder, path)).toString(), text);
  }

  /** Opens the read-only text that a run holds. */
  async openStored(source: StoredSource) {
    const path = URI.file(source.file).path;
    const uri = URI.from({ scheme: STORED_SCHEME, path, query: JSON.stringify(source) });
    return ServedDocument.open(this, uri.toString(), await this.request('storedText', source));
  }

  /** Hot lines, badges and the like, of what is shown. */
  async highlights() {
    return (await this.request('highlights', {}))!;
  }

  /** Such as `['61% api.js:6', '19% api.js:2']`. */
  async hotLines() {
    const { hotLines } = await this.highlights();
    return hotLines.map(({ figure, file, lines }) => `${figure} ${basename(file)}:${lines}`);
  }

  /** The parts of the run that are on none of the user's lines, such as `['15% zod']`. */
  async elsewhere() {
    const { balance } = await this.highlights();
    return balance?.parts.map(({ figure, name }) => `${figure} ${name}`) ?? [];
  }
}
