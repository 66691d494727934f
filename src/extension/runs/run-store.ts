import { createHash, randomUUID } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { RunRef } from '../../protocol/runs';
import { listRunFiles, readEntry, writeEntry, type Description, type RunEntry } from './run-entry';

const BASELINE_KEY = 'baseline';

/** The runs of this workspace, kept outside its source tree. */
export class RunStore implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Settles once the runs of earlier windows are listed. */
  readonly loaded: Promise<void>;
  readonly root: string;
  private readonly all = new Set<RunEntry>();
  /** Changes reach the disk one at a time, in order. */
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {
    // Not `storageUri`: that moves to a new folder while an old remote window still holds it.
    this.root = join(context.globalStorageUri.fsPath, 'runs', workspaceKey());
    this.loaded = this.load();
  }

  /** Those that have a run, the newest first. */
  get entries(): RunEntry[] {
    const withRuns = [...this.all].filter(({ paths }) => paths.length > 0);
    return withRuns.sort((a, b) => b.startedAt - a.startedAt);
  }

  get unfinished(): RunEntry[] {
    return [...this.all].filter(({ recording }) => recording !== undefined);
  }

  get baseline(): RunEntry | undefined {
    return this.entryAt(this.context.workspaceState.get<string>(BASELINE_KEY));
  }

  async setBaseline(entry: RunEntry | undefined): Promise<void> {
    await this.context.workspaceState.update(BASELINE_KEY, entry?.folder);
    this.changed.fire();
  }

  entryAt(folder: string | undefined): RunEntry | undefined {
    return this.entries.find((entry) => entry.folder === folder);
  }

  entryOf(run: RunRef): RunEntry | undefined {
    return this.entries.find(({ paths }) => paths.includes(run.paths[0]));
  }

  /** Nothing is written until the first `update`. */
  create(description: Omit<Description, 'details'>): RunEntry {
    const entry = {
      ...description,
      title: this.unusedTitle(description.title),
      details: {},
      folder: join(this.root, randomUUID()),
      paths: [],
    };
    this.all.add(entry);
    return entry;
  }

  async update(entry: RunEntry, changes: Partial<Description>): Promise<void> {
    if (this.all.has(entry)) {
      Object.assign(entry, changes);
      this.changed.fire();
      await this.inTurn(() => writeEntry(entry));
    }
  }

  /** Takes in the runs that the recorder saved. An entry that got none is dropped. */
  async finish(entry: RunEntry): Promise<void> {
    entry.paths = await listRunFiles(entry.folder);
    if (entry.paths.length > 0) {
      await this.update(entry, { recording: undefined });
    } else {
      await this.delete(entry);
    }
  }

  /** Lists a folder of the store in which another process has saved a run. */
  async takeIn(folder: string, title: string): Promise<RunEntry> {
    await this.loaded;
    const saved = await readEntry(folder);
    // It is known already, without a run, if it was being recorded as the window opened.
    const entry = [...this.all].find((known) => known.folder === folder) ?? saved;
    entry.paths = saved.paths;
    this.all.add(entry);
    await this.update(entry, { title: this.unusedTitle(title) });
    return entry;
  }

  async delete(entry: RunEntry): Promise<void> {
    this.all.delete(entry);
    this.changed.fire();
    await this.inTurn(() => rm(entry.folder, { recursive: true, force: true, maxRetries: 2 }));
  }

  dispose(): void {
    this.changed.dispose();
  }

  private async load(): Promise<void> {
    const children = await readdir(this.root, { withFileTypes: true }).catch(() => []);
    for (const child of children.filter((child) => child.isDirectory())) {
      this.all.add(await readEntry(join(this.root, child.name)));
    }
    this.changed.fire();
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.writing.then(change);
    this.writing = done.catch(() => undefined);
    return done;
  }

  /** `server.js`, then `server.js #2`, so that the sides of a comparison can be told apart. */
  private unusedTitle(name: string): string {
    let highest = 0;
    for (const { title } of this.all) {
      if (title === name) {
        highest = Math.max(highest, 1);
      } else if (title.startsWith(`${name} #`)) {
        highest = Math.max(highest, Number(title.slice(name.length + 2)) || 0);
      }
    }
    return highest === 0 ? name : `${name} #${highest + 1}`;
  }
}

function workspaceKey(): string {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const identity = (workspaceFile ?? workspaceFolders?.[0]?.uri)?.path ?? '';
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}
