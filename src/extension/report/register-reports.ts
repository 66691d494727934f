import { basename } from 'node:path';
import * as vscode from 'vscode';
import { runsOf } from '../../protocol/report';
import type { ComparisonRef, RunRef, Shown } from '../../protocol/runs';
import type { Reports } from '../services';
import { readDefaults } from './report-actions';
import { ReportPanel, type ReportServices } from './report-panel';
import {
  FILE_VIEW_TYPES,
  fileTabs,
  isPinned,
  PANEL_VIEW_TYPES,
  reportColumn,
  titleOf,
  unpinnedPanelTabs,
} from './report-tabs';

/** A hidden report stays alive, so that it is back at once and still follows the selection. */
const PANEL_OPTIONS: vscode.WebviewPanelOptions = { retainContextWhenHidden: true };

export function registerReports(
  context: vscode.ExtensionContext,
  services: ReportServices,
): Reports {
  const reports = new OpenReports(services, context.extensionUri);
  const fileEditor: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: ({ uri }, panel) => {
      const run = { paths: [uri.fsPath], title: basename(uri.fsPath) };
      reports.adopt(panel, { kind: 'run', run, selection: {} });
    },
  };
  const serializer: vscode.WebviewPanelSerializer<{ shown?: Shown } | undefined> = {
    deserializeWebviewPanel: (panel, state) => {
      if (state?.shown) {
        reports.adopt(panel, state.shown);
      } else {
        panel.dispose();
      }
      return Promise.resolve();
    },
  };
  context.subscriptions.push(
    ...FILE_VIEW_TYPES.map((viewType) =>
      vscode.window.registerCustomEditorProvider(viewType, fileEditor, {
        webviewOptions: PANEL_OPTIONS,
      }),
    ),
    ...Object.values(PANEL_VIEW_TYPES).map((viewType) =>
      vscode.window.registerWebviewPanelSerializer(viewType, serializer),
    ),
  );
  return reports;
}

/** Runs share one tab and comparisons another, unless the user pins it. */
class OpenReports implements Reports {
  private readonly reports = new Set<ReportPanel>();

  constructor(
    private readonly services: ReportServices,
    private readonly extensionUri: vscode.Uri,
  ) {}

  async openRun(run: RunRef, options: Parameters<Reports['openRun']>[1] = {}): Promise<void> {
    const report = await this.open({ kind: 'run', run, selection: {} }, options.preserveFocus);
    if (options.functionId !== undefined) {
      report.showFunction(options.functionId);
    }
  }

  async openComparison(comparison: ComparisonRef): Promise<void> {
    const { thresholdPercent } = readDefaults();
    // The focus stays in the code, where the next change is made.
    await this.open({ kind: 'comparison', comparison, options: { thresholdPercent } }, true);
  }

  async close(path: string): Promise<void> {
    await vscode.window.tabGroups.close(fileTabs(path));
    for (const report of this.reports) {
      if (runsOf(report.shown).some((run) => run.paths.includes(path))) {
        report.panel.dispose();
      }
    }
  }

  adopt(panel: vscode.WebviewPanel, shown: Shown): ReportPanel {
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    const report = new ReportPanel(panel, shown, this.services, this.extensionUri);
    this.reports.add(report);
    panel.onDidDispose(() => this.reports.delete(report));
    return report;
  }

  private async open(shown: Shown, preserveFocus = false): Promise<ReportPanel> {
    const viewType = PANEL_VIEW_TYPES[shown.kind];
    const all = [...this.reports];
    const existing = all.find((report) => report.shows(shown));
    if (existing) {
      existing.panel.reveal(reportColumn(existing.panel.viewColumn), preserveFocus);
      return existing;
    }

    const reusable = all.find(({ panel }) => panel.viewType === viewType && !isPinned(panel));
    if (reusable) {
      reusable.panel.reveal(reportColumn(reusable.panel.viewColumn), preserveFocus);
      await reusable.replace(shown);
      return reusable;
    }

    // After a reload, a tab that has not been looked at yet has no panel that could be reused.
    const dormant = unpinnedPanelTabs(viewType);
    const place = { viewColumn: reportColumn(), preserveFocus };
    const panel = vscode.window.createWebviewPanel(viewType, titleOf(shown), place, PANEL_OPTIONS);
    const report = this.adopt(panel, shown);
    await vscode.window.tabGroups.close(dormant, true);
    return report;
  }
}
