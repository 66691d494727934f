import * as vscode from 'vscode';
import { counted, timeText } from '../../protocol/figure-text';
import type { Shown } from '../../protocol/runs';
import type { Selection } from '../../protocol/views';
import { setContext } from '../commands';
import { plainLabel } from '../messages';
import type { HeatDisplay } from './heat-display';

export function selectionOf(shown: Shown): Selection {
  return shown.kind === 'run' ? shown.selection : shown.options;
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
export function registerHeatStatus(display: HeatDisplay): vscode.Disposable {
  const filterItem = statusItem('filter', 'Filter', 'clearFilter');
  filterItem.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  const metricItem = statusItem('metric', 'Metric', 'selectMetric');
  metricItem.tooltip = 'The event that heat is shown for. Click to choose another.';
  const columnItem = statusItem('column', 'Self or Total', 'toggleSelfTotal');
  columnItem.tooltip = 'Click to switch between self heat and total heat, which includes calls.';

  const update = (): void => {
    const { shown, highlights, switches } = display;
    const narrowed = narrowings(shown);
    const metrics = (shown && highlights?.metrics) ?? [];
    const keys = {
      hasHeat: shown !== undefined,
      isComparing: shown?.kind === 'comparison',
      hasFilter: narrowed.length > 0,
      hasMetrics: metrics.length > 1,
      hasLineTotals: Boolean(shown && highlights?.hasLineTotals),
      hasMachineCode: Boolean(shown && highlights?.hasMachineCode),
    };
    for (const [key, value] of Object.entries(keys)) {
      setContext(key, value);
    }
    const metric = (shown && selectionOf(shown).metric) ?? metrics.at(0)?.name ?? '';
    filterItem.tooltip = `Heat is filtered: ${narrowed.join('; ')}. Click to show the whole run.`;
    setText(filterItem, keys.hasFilter && '$(filter-filled) Heat filtered');
    setText(metricItem, keys.hasMetrics && `$(dashboard) ${plainLabel(metric)}`);
    setText(columnItem, keys.hasLineTotals && `$(flame) Heat: ${switches.column}`);
  };

  return vscode.Disposable.from(
    filterItem,
    metricItem,
    columnItem,
    display.onDidChange(update),
    display.onDidChangeHighlights(update),
  );
}
