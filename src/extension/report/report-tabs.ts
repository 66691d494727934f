import * as vscode from 'vscode';

/** The editors of `.heatline` and `.cpuprofile` files. */
export const FILE_VIEW_TYPES = ['heatline.report', 'heatline.profileReport'];

/** The panels that Heatline opens by itself. */
export const PANEL_VIEW_TYPES = {
  run: 'heatline.runPanel',
  comparison: 'heatline.comparisonPanel',
};

export function isReportTab({ input }: vscode.Tab): boolean {
  if (input instanceof vscode.TabInputCustom) {
    return FILE_VIEW_TYPES.includes(input.viewType);
  }
  // The editor puts a prefix of its own before a panel's view type.
  return (
    input instanceof vscode.TabInputWebview &&
    Object.values(PANEL_VIEW_TYPES).some((viewType) => input.viewType.endsWith(viewType))
  );
}

/** The group that holds reports already, else the rightmost of several, else a new one. */
export function reportColumn(): vscode.ViewColumn {
  const groups = vscode.window.tabGroups.all;
  const withReport = groups.findLast((group) => group.tabs.some(isReportTab));
  if (withReport) {
    return withReport.viewColumn;
  }
  return Math.max(vscode.ViewColumn.Two, ...groups.map((group) => group.viewColumn));
}

/** A panel does not know its tab, so the tab is found by its title. */
export function isPinned(panel: vscode.WebviewPanel): boolean {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .some((tab) => tab.isPinned && tab.label === panel.title && isReportTab(tab));
}
