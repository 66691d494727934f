import * as vscode from 'vscode';
import { currentRun } from '../../protocol/report';
import type { Shown } from '../../protocol/runs';
import type { Display } from '../services';
import type { RunEntry } from './run-entry';
import { childNodes, entryNode, type RunNode } from './run-nodes';
import type { RunStore } from './run-store';

const HOT = new vscode.ThemeColor('heatline.heatMark');

/** The list of stored runs in the Analyze view. */
export class RunsView implements vscode.TreeDataProvider<RunNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private marked: Shown | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly store: RunStore,
    private readonly display: Display,
  ) {
    this.subscriptions = [
      vscode.window.createTreeView('heatline.runs', {
        treeDataProvider: this,
        canSelectMany: true,
      }),
      store.onDidChange(() => this.changed.fire()),
      display.onDidChange(() => this.followDisplay()),
      this.changed,
    ];
  }

  async getChildren(parent?: RunNode): Promise<RunNode[]> {
    await this.store.loaded;
    return parent ? childNodes(parent) : this.store.entries.map(entryNode);
  }

  getTreeItem(node: RunNode): vscode.TreeItem {
    const { kind, entry, runs, selection } = node;
    const isBaseline = kind === 'entry' && entry === this.store.baseline;
    const traits = [kind, isBaseline && 'baseline', entry.launch && 'launched'];
    return {
      // Regions are learnt late, and the editor would keep a row that it already has collapsed.
      id: [kind, runs[0].paths[0], selection.region, childNodes(node).length].join(':'),
      label: node.label,
      description: isBaseline ? `baseline · ${node.description}` : node.description,
      tooltip: kind === 'entry' ? tooltipOf(entry) : undefined,
      iconPath: this.iconOf(node, isBaseline),
      contextValue: traits.filter(Boolean).join(' '),
      collapsibleState: collapsibleStateOf(node),
      command: { command: 'heatline.showRun', title: 'Show Run', arguments: [node] },
    };
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** A live run changes twice a second, and redrawing the list for that would flicker. */
  private followDisplay(): void {
    if (this.marked !== this.display.shown) {
      this.marked = this.display.shown;
      this.changed.fire();
    }
  }

  private iconOf(node: RunNode, isBaseline: boolean): vscode.ThemeIcon {
    const color = this.isShown(node) ? HOT : undefined;
    if (isBaseline) {
      return new vscode.ThemeIcon('pinned', color);
    }
    if (color) {
      return new vscode.ThemeIcon('flame', color);
    }
    return new vscode.ThemeIcon(node.kind === 'region' ? 'bookmark' : 'pulse');
  }

  private isShown({ runs, selection }: RunNode): boolean {
    const { shown } = this.display;
    if (!shown) {
      return false;
    }
    const run = currentRun(shown);
    const region = shown.kind === 'run' ? shown.selection.region : undefined;
    return region === selection.region && runs.some(({ paths }) => paths[0] === run.paths[0]);
  }
}

function collapsibleStateOf(node: RunNode): vscode.TreeItemCollapsibleState {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  if (childNodes(node).length === 0) {
    return None;
  }
  return node.runs.length > 1 ? Collapsed : Expanded;
}

function tooltipOf({ title, startedAt, collector }: RunEntry): string {
  const started = `Started ${new Date(startedAt).toLocaleString(vscode.env.language)}`;
  return [title, started, collector && `Collector: ${collector}`].filter(Boolean).join('\n');
}
