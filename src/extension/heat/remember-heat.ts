import type * as vscode from 'vscode';
import { subjectKey } from '../../protocol/report';
import type { Shown } from '../../protocol/runs';
import type { Switches } from '../client/server-settings';
import type { HeatDisplay } from './heat-display';

const KEY = 'shownHeat';

interface Remembered extends Switches {
  shown: Shown;
}

/** Brings back what was painted before the window was reloaded, whether or not a report is open. */
export function rememberHeat(display: HeatDisplay, memory: vscode.Memento): vscode.Disposable {
  const remembered = memory.get<Remembered>(KEY);
  if (remembered) {
    // A run that has been deleted since is no news at start-up.
    restore(display, remembered).catch(() => memory.update(KEY, undefined));
  }
  return display.onDidChange(() => {
    const { shown, switches } = display;
    // A recording's folder is gone once its run is saved.
    const lasts = shown && !(shown.kind === 'run' && shown.run.live);
    const { column, visible } = switches;
    void memory.update(KEY, lasts ? ({ shown, column, visible } satisfies Remembered) : undefined);
  });
}

async function restore(display: HeatDisplay, remembered: Remembered): Promise<void> {
  const { shown, column, visible } = remembered;
  await display.show(shown);
  if (display.shown && subjectKey(display.shown) === subjectKey(shown)) {
    await display.switch({ column, visible });
  }
}
