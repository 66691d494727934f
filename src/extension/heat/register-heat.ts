import * as vscode from 'vscode';
import { STORED_SCHEME } from '../../protocol/requests';
import type { RunPlace } from '../../protocol/requests';
import type { ServerConnection } from '../client/server-connection';
import { registerCommands } from '../commands';
import type { Services } from '../services';
import { ASSEMBLY_SCHEME, AssemblyDocuments } from '../documents/assembly-documents';
import { showSourceDiff } from '../documents/source-diff';
import type { ServerNavigator } from '../documents/source-navigator';
import { registerFileBadges } from './file-badges';
import { followEdits } from './follow-edits';
import { Gutter } from './gutter';
import { choiceCommands, shownOn } from './heat-choices';
import type { HeatDisplay } from './heat-display';
import { registerHeatStatus } from './heat-status';
import { HotLines } from './hot-lines';

interface HeatServices extends Services {
  display: HeatDisplay;
  navigator: ServerNavigator;
}

export function registerHeat(server: ServerConnection, services: HeatServices): vscode.Disposable {
  const { display, navigator } = services;
  const hotLines = new HotLines(display, navigator);
  const assembly = new AssemblyDocuments(server);
  const gutter = new Gutter(server, display, (doubt) => navigator.offerChoice(doubt));

  return vscode.Disposable.from(
    hotLines,
    gutter,
    followEdits(display),
    registerFileBadges(display),
    registerHeatStatus(display, gutter),
    vscode.workspace.registerTextDocumentContentProvider(STORED_SCHEME, navigator),
    vscode.workspace.registerTextDocumentContentProvider(ASSEMBLY_SCHEME, assembly),
    ...registerCommands({
      goToHottestLine: () => hotLines.goTo(0),
      nextHotLine: () => hotLines.step(1),
      previousHotLine: () => hotLines.step(-1),
      goToHotLine: (rank) => hotLines.goTo(Number(rank)),
      revealPlace: (place) => revealPlace(navigator, place as RunPlace),
      toggleHeat: () => display.switch({ visible: !display.switches.visible }),
      clearHeat: () => Promise.resolve(display.clear()),
      ...choiceCommands(server, display, gutter),
      showAssembly: () => assembly.show(vscode.window.activeTextEditor),
      showSourceDiff: () => showSourceDiff(services),
      showReport: (functionId) => showReport(services, functionId),
    }),
  );
}

function revealPlace(navigator: ServerNavigator, { run, script, line }: RunPlace): Promise<void> {
  return navigator.reveal(run, script, line);
}

/** A lens passes its function's id. Menus pass whatever was clicked, which is no number. */
async function showReport({ display, reports }: HeatServices, functionId: unknown): Promise<void> {
  const shown = shownOn(display);
  if (shown.kind === 'comparison') {
    await reports.openComparison(shown.comparison);
  } else if (shown.run.live) {
    void vscode.window.showInformationMessage('The report opens when you stop the recording.');
  } else {
    await reports.openRun(shown.run, typeof functionId === 'number' ? { functionId } : {});
  }
}
