/** The commands that choose what is painted: the figure, the metric and a file's version. */
import * as vscode from 'vscode';
import { baseName, shareText, timeText } from '../../presentation/figure-text';
import { withVersion } from '../../protocol/report';
import { REVEAL_COMMAND, STORED_SCHEME, type RunPlace } from '../../protocol/requests';
import type { Shown } from '../../protocol/runs';
import { FIGURE_MEANINGS, FIGURE_NAMES } from '../../presentation/shown-figure';
import type { FigureName } from '../../protocol/views';
import type { ServerConnection } from '../client/server-connection';
import type { Commands } from '../commands';
import { plainLabel } from '../messages';
import type { Gutter } from './gutter';
import type { HeatDisplay } from './heat-display';
import { selectionOf } from './heat-status';

export function choiceCommands(
  server: ServerConnection,
  display: HeatDisplay,
  gutter: Gutter,
): Commands {
  /** A lens passes its file. Menus pass whatever was clicked, which is no string. */
  async function fileToChooseFor(subject: unknown): Promise<string | undefined> {
    const document = vscode.window.activeTextEditor?.document;
    const active = document && gutter.heatOf(document)?.fileVersion?.file;
    return typeof subject === 'string' ? subject : (active ?? pickVersionedFile(display));
  }

  return {
    showCost: () => showFigure(display, 'cost'),
    showSelf: () => showFigure(display, 'self'),
    showTotal: () => showFigure(display, 'total'),
    toggleSelfTotal: () => {
      const { column, hasLineTotals } = display.highlights ?? {};
      return showFigure(display, hasLineTotals && column !== 'total' ? 'total' : 'self');
    },
    selectFigure: () => selectFigure(display),
    selectMetric: () => selectMetric(display),
    selectVersion: async (subject) => {
      const file = await fileToChooseFor(subject);
      if (file !== undefined) {
        await selectVersion(server, display, file);
      }
    },
    clearFilter: () => clearFilter(display),
  };
}

export function shownOn(display: HeatDisplay): Shown {
  if (!display.shown) {
    throw new Error('Profile a program or open a run first.');
  }
  return display.shown;
}

async function clearFilter(display: HeatDisplay): Promise<void> {
  const shown = shownOn(display);
  const { metric, versions } = selectionOf(shown);
  return shown.kind === 'run'
    ? display.show({ ...shown, selection: { metric, versions } })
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

async function showFigure(display: HeatDisplay, column: FigureName): Promise<void> {
  const { shown } = display;
  await (shown?.kind === 'comparison'
    ? display.show({ ...shown, options: { ...shown.options, column } })
    : display.switch({ column }));
}

async function selectFigure(display: HeatDisplay): Promise<void> {
  const { column, hasLineTotals } = display.highlights ?? {};
  const items = FIGURE_NAMES.filter((name) => name !== 'total' || hasLineTotals).map((name) => ({
    label: name,
    description: name === column ? 'shown' : undefined,
    detail: FIGURE_MEANINGS[name],
  }));
  const chosen = await vscode.window.showQuickPick(items, { title: 'Show beside each line' });
  if (chosen) {
    await showFigure(display, chosen.label);
  }
}

async function pickVersionedFile(display: HeatDisplay): Promise<string | undefined> {
  const files = display.highlights?.versionedFiles ?? [];
  if (files.length === 0) {
    throw new Error('No file of this run changed while it ran, so there is no version to choose.');
  }
  const items = files.map((file) => ({
    file,
    label: plainLabel(vscode.workspace.asRelativePath(file)),
  }));
  const title = 'Choose a version of which file?';
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
  return chosen?.file;
}

async function selectVersion(
  server: ServerConnection,
  display: HeatDisplay,
  file: string,
): Promise<void> {
  const versions = await server.request('versions', { file });
  if (versions.length === 0) {
    throw new Error('A comparison is of the newest versions; open one run to choose another.');
  }
  const current = selectionOf(shownOn(display)).versions?.[file] ?? versions.length;
  const items = versions.map((version) => ({
    version,
    label: `Version ${version.number}${version.number === version.count ? ', the newest' : ''}`,
    description: version.number === current ? 'shown' : undefined,
    detail: `${shareText(version.share)} of the run, from ${timeText(version.sinceMs)} on`,
  }));
  const title = `Show which version of ${baseName(file)}?`;
  const chosen = await vscode.window.showQuickPick(items, { title });
  const shown = shownOn(display);
  if (chosen && shown.kind === 'run') {
    const selection = { ...shown.selection, ...withVersion(shown.selection, file, chosen.version) };
    await display.show({ ...shown, selection });
    // The run's own text of one version cannot show the heat of another.
    if (vscode.window.activeTextEditor?.document.uri.scheme === STORED_SCHEME) {
      const place: RunPlace = { run: shown.run, script: chosen.version.script, line: null };
      await vscode.commands.executeCommand(REVEAL_COMMAND, place);
    }
  }
}
