import * as vscode from 'vscode';
import { STORED_SCHEME } from '../../protocol/requests';
import type { RunPlace } from '../../protocol/requests';
import type { Shown } from '../../protocol/runs';
import { plainLabel } from '../messages';
import type { ServerConnection } from '../client/server-connection';
import { registerCommands } from '../commands';
import type { Services } from '../services';
import { ASSEMBLY_SCHEME, AssemblyDocuments } from '../documents/assembly-documents';
import { showSourceDiff } from '../documents/source-diff';
import type { ServerNavigator } from '../documents/source-navigator';
import { registerFileBadges } from './file-badges';
import { Gutter } from './gutter';
import type { HeatDisplay } from './heat-display';
import { registerHeatStatus, selectionOf } from './heat-status';
import { HotLines } from './hot-lines';

interface HeatServices extends Services {
  display: HeatDisplay;
  navigator: ServerNavigator;
}

export function registerHeat(server: ServerConnection, services: HeatServices): vscode.Disposable {
  const { display, navigator } = services;
  const hotLines = new HotLines(display, navigator);
  const assembly = new AssemblyDocuments(server);
  const toggleColumn = (): Promise<void> =>
    display.switch({ column: display.switches.column === 'self' ? 'total' : 'self' });

  return vscode.Disposable.from(
    hotLines,
    new Gutter(server, display, (doubt) => navigator.offerChoice(doubt)),
    registerFileBadges(display),
    registerHeatStatus(display),
    vscode.workspace.registerTextDocumentContentProvider(STORED_SCHEME, navigator),
    vscode.workspace.registerTextDocumentContentProvider(ASSEMBLY_SCHEME, assembly),
    ...registerCommands({
      goToHottestLine: () => hotLines.goTo(0),
      nextHotLine: () => hotLines.step(1),
      previousHotLine: () => hotLines.step(-1),
      goToHotLine: (rank) => hotLines.goTo(Number(rank)),
      revealPlace: (place) => revealPlace(navigator, place as RunPlace),
      toggleHeat: () => display.switch({ visible: !display.switches.visible }),
      toggleSelfTotal: toggleColumn,
      clearHeat: () => Promise.resolve(display.clear()),
      clearFilter: () => clearFilter(display),
      selectMetric: () => selectMetric(display),
      showAssembly: () => assembly.show(vscode.window.activeTextEditor),
      showSourceDiff: () => showSourceDiff(services),
      showReport: (functionId) => showReport(services, functionId),
    }),
  );
}

function revealPlace(navigator: ServerNavigator, { run, script, line }: RunPlace): Promise<void> {
  return navigator.reveal(run, script, line);
}

function shownOn(display: HeatDisplay): Shown {
  if (!display.shown) {
    throw new Error('Profile a program or open a run first.');
  }
  return display.shown;
}

async function clearFilter(display: HeatDisplay): Promise<void> {
  const shown = shownOn(display);
  return shown.kind === 'run'
    ? display.show({ ...shown, selection: { metric: shown.selection.metric } })
    : display.show({ ...shown, options: { ...shown.options, filter: undefined } });
}

async function selectMetric(display: HeatDisplay): Promise<void> {
  const shown = shownOn(display);
  const metrics = display.highlights?.metrics ?? [];
  const current = selectionOf(shown).metric ?? metrics.at(0)?.name;
  const items = metrics.map(({ name }) => ({
    metric: name,
    label: plainLabel(name),
    description: name === current ? 'shown' : undefined,
  }));
  const { metric } = (await vscode.window.showQuickPick(items, { title: 'Show heat for' })) ?? {};
  if (metric !== undefined) {
    await display.show(
      shown.kind === 'run'
        ? { ...shown, selection: { ...shown.selection, metric } }
        : { ...shown, options: { ...shown.options, metric } },
    );
  }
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
