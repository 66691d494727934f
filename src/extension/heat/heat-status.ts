import * as vscode from 'vscode';
import { counted, timeText, versionText } from '../../presentation/figure-text';
import type { Shown } from '../../protocol/runs';
import { FIGURE_MEANINGS } from '../../presentation/shown-figure';
import type { Metric, Selection } from '../../protocol/views';
import { setContext } from '../commands';
import { plainLabel } from '../messages';
import type { Gutter } from './gutter';
import type { HeatDisplay } from './heat-display';

const WARNING_BACKGROUND = new vscode.ThemeColor('statusBarItem.warningBackground');

export function selectionOf(shown: Shown): Selection {
  return shown.kind === 'run' ? shown.selection : shown.options;
}

function shownMetric(shown: Shown, metrics: Metric[]): Metric | undefined {
  return metrics.find(({ name }) => name === selectionOf(shown).metric) ?? metrics.at(0);
}

/** Each way in which the selection is less than the whole run. */
function narrowings(shown: Shown | undefined): string[] {
  const { filter, fromMs, toMs, threads, region } = shown ? selectionOf(shown) : ({} as Selection);
  const range = `${timeText(fromMs ?? 0)} to ${toMs === undefined ? 'the end' : timeText(toMs)}`;
  return [
    filter?.trim(),
    (fromMs !== undefined || toMs !== undefined) && range,
    threads && counted(threads.length, 'thread'),
    region !== undefined && 'a named region',
  ].filter((part): part is string => Boolean(part));
}

function statusItem(id: string, name: string, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(`heatline.${id}`, vscode.StatusBarAlignment.Left);
  item.name = `Heatline ${name}`;
  item.command = `heatline.${command}`;
  return item;
}

function setText(item: vscode.StatusBarItem, text: string | false): void {
  item.text = text || '';
  if (text) {
    item.show();
  } else {
    item.hide();
  }
}

/** The status bar items, and the context keys that decide which commands are offered. */
export function registerHeatStatus(display: HeatDisplay, gutter: Gutter): vscode.Disposable {
  const filterItem = statusItem('filter', 'Filter', 'clearFilter');
  const metricItem = statusItem('metric', 'Metric', 'selectMetric');
  metricItem.tooltip = 'The event that heat is shown for. Click to choose another.';
  const columnItem = statusItem('column', 'Cost, Self or Total', 'selectFigure');
  const versionItem = statusItem('version', 'Version', 'selectVersion');
  versionItem.tooltip = 'This file changed during the run. Click to choose a version.';

  const update = (): void => {
    const { shown, highlights } = display;
    const narrowed = narrowings(shown);
    const metrics = (shown && highlights?.metrics) ?? [];
    const keys = {
      hasHeat: shown !== undefined,
      isComparing: shown?.kind === 'comparison',
      hasFilter: narrowed.length > 0,
      hasMetrics: metrics.length > 1,
      hasLineTotals: Boolean(shown && highlights?.hasLineTotals),
      hasVersions: Boolean(shown && highlights?.versionedFiles.length),
      hasMachineCode: Boolean(shown && highlights?.hasMachineCode),
    };
    for (const [key, value] of Object.entries(keys)) {
      setContext(key, value);
    }
    const metric = (shown && shownMetric(shown, metrics))?.name ?? '';
    // A run of one test opens on the test's time, which is nothing to warn of.
    const isTest = shown && highlights?.isTestTime && !selectionOf(shown).filter;
    const subject = isTest ? "is of the test's own time" : `is filtered: ${narrowed.join('; ')}`;
    const label = isTest ? '$(beaker) Heat of the test' : '$(filter-filled) Heat filtered';
    filterItem.tooltip = `Heat ${subject}. Click to show the whole run.`;
    filterItem.backgroundColor = isTest ? undefined : WARNING_BACKGROUND;
    setText(filterItem, keys.hasFilter && label);
    setText(metricItem, keys.hasMetrics && `$(dashboard) ${plainLabel(metric)}`);
  };

  /** These two speak of the file that the user is in. */
  const updateForFile = (): void => {
    const { shown, highlights, switches } = display;
    const document = vscode.window.activeTextEditor?.document;
    const heat = document && gutter.heatOf(document);
    const column = shown && switches.visible && (heat?.column ?? highlights?.column);
    if (column) {
      const standsIn = column !== highlights?.column ? ' Only your own files have cost.' : '';
      columnItem.tooltip = `${FIGURE_MEANINGS[column]}${standsIn} Click to choose another figure.`;
    }
    const metric = shown && shownMetric(shown, highlights?.metrics ?? []);
    const subject =
      metric?.reads === 'memory'
        ? `$(database) Memory ${plainLabel(metric.name)}`
        : '$(flame) Heat';
    setText(columnItem, column ? `${subject}: ${column}` : false);
    const version = shown?.kind === 'run' && heat?.fileVersion;
    setText(versionItem, version ? `$(versions) ${versionText(version)}` : false);
  };

  return vscode.Disposable.from(
    filterItem,
    metricItem,
    columnItem,
    versionItem,
    gutter.onDidChange(updateForFile),
    display.onDidChangeHighlights(updateForFile),
    vscode.window.onDidChangeActiveTextEditor(updateForFile),
    display.onDidChange(update),
    display.onDidChangeHighlights(update),
  );
}
