import * as vscode from 'vscode';
import type { HotLine } from '../../protocol/requests';
import { notify } from '../messages';
import type { SourceNavigator } from '../services';
import type { HeatDisplay } from './heat-display';
import { hotLineItems, type HotItem } from './hot-line-items';

/** The Hot Lines view, and the walk through its lines from the hottest down. */
export class HotLines implements vscode.TreeDataProvider<HotItem>, vscode.Disposable {
  readonly onDidChangeTreeData: vscode.Event<void>;
  private readonly view: vscode.TreeView<HotItem>;
  private readonly listener: vscode.Disposable;
  private lastVisited: HotLine | undefined;

  constructor(
    private readonly display: HeatDisplay,
    private readonly navigator: SourceNavigator,
  ) {
    this.onDidChangeTreeData = display.onDidChangeHighlights;
    this.view = vscode.window.createTreeView('heatline.hotLines', { treeDataProvider: this });
    this.listener = display.onDidChangeHighlights(() => {
      const { shown, highlights } = display;
      this.view.message = highlights?.message ?? undefined;
      this.view.description = shown?.kind === 'run' ? shown.run.title : shown && 'comparison';
    });
  }

  getChildren(parent?: HotItem): HotItem[] {
    const { highlights } = this.display;
    if (parent) {
      return parent.children ?? [];
    }
    return highlights ? hotLineItems(highlights) : [];
  }

  getTreeItem(item: HotItem): vscode.TreeItem {
    return item;
  }

  /** Rank 0 is the hottest. The walk wraps round at either end. */
  async goTo(rank: number): Promise<void> {
    await this.display.highlightsReady;
    const hotLine = this.lines.at(rank % this.lines.length);
    if (!hotLine) {
      const reason = this.display.highlights?.message ?? 'Profile a program or open a run first.';
      notify('information', `There is no hot line to go to. ${reason}`);
      return;
    }
    this.lastVisited = hotLine;
    await this.navigator.reveal(hotLine.run, hotLine.script, hotLine.line);
  }

  step(direction: 1 | -1): Promise<void> {
    const last = this.lastVisited;
    const rank = this.lines.findIndex(
      ({ file, line }) => file === last?.file && line === last.line,
    );
    return this.goTo(rank < 0 ? 0 : rank + direction);
  }

  dispose(): void {
    this.listener.dispose();
    this.view.dispose();
  }

  private get lines(): HotLine[] {
    return this.display.highlights?.hotLines ?? [];
  }
}
