import * as vscode from 'vscode';
import { sideTitle } from '../../presentation/verdict-text';
import type { Shown } from '../../protocol/runs';

/** The editors of `.heatline` and `.cpuprofile` files. */
export const FILE_VIEW_TYPES = ['heatline.report', 'heatline.profileReport'];

/** The panels that Heatline opens by itself. */
export const PANEL_VIEW_TYPES = {
  run: 'heatline.runPanel',
  comparison: 'heatline.comparisonPanel',
};

function isPanelTab({ input }: vscode.Tab, viewType: string): boolean {
  // The editor puts a prefix of its own before a panel's view type.
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith(viewType);
}

function fileOfTab({ input }: vscode.Tab): string | undefined {
  return input instanceof vscode.TabInputCustom && FILE_VIEW_TYPES.includes(input.viewType)
    ? input.uri.fsPath
    : undefined;
}

export function isReportTab(tab: vscode.Tab): boolean {
  return (
    fileOfTab(tab) !== undefined ||
    Object.values(PANEL_VIEW_TYPES).some((viewType) => isPanelTab(tab, viewType))
  );
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function fileTabs(path: string): vscode.Tab[] {
  return allTabs().filter((tab) => fileOfTab(tab) === path);
}

export function unpinnedPanelTabs(viewType: string): vscode.Tab[] {
  return allTabs().filter((tab) => isPanelTab(tab, viewType) && !tab.isPinned);
}

/** A panel does not know its tab, so the tab is found by its title. */
export function isPinned({ viewType, title }: vscode.WebviewPanel): boolean {
  const tabs = allTabs().filter((tab) => isPanelTab(tab, viewType) && tab.label === title);
  return tabs.some((tab) => tab.isPinned);
}

/**
 * A group beside the code that the user is in: `current` if that will do, else one that holds
 * a report, else the rightmost. A new one is made only when there is no other.
 */
export function reportColumn(current?: vscode.ViewColumn): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const { activeTab } = activeTabGroup;
  const isInReport = activeTab !== undefined && isReportTab(activeTab);
  const beside = all.filter((group) => isInReport || group !== activeTabGroup);
  const group =
    beside.find(({ viewColumn }) => viewColumn === current) ??
    beside.findLast(({ tabs }) => tabs.some(isReportTab)) ??
    beside.at(-1);
  return group?.viewColumn ?? vscode.ViewColumn.Two;
}

export function titleOf(shown: Shown): string {
  return shown.kind === 'run'
    ? `Report: ${shown.run.title}`
    : `Comparison: ${sideTitle(shown.comparison.head)}`;
}
