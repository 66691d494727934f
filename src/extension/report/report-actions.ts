/** What a report asks of the editor and the engine. */
import * as vscode from 'vscode';
import type { MeasureName } from '../../catalog/measures';
import { currentRun } from '../../protocol/report';
import type { ReportCommand, ReportDefaults, ViewRequest } from '../../protocol/report';
import type { Shown } from '../../protocol/runs';
import { openManual } from '../manual';
import type { Engine } from '../services';

export function readDefaults(): ReportDefaults {
  const settings = vscode.workspace.getConfiguration('heatline');
  return {
    trimPercent: settings.get('report.trimPercent', 0),
    foldPercent: settings.get('report.foldPercent', 0),
    thresholdPercent: settings.get('compare.threshold', 0),
  };
}

export async function answer(engine: Engine, shown: Shown, request: ViewRequest): Promise<unknown> {
  if (request.kind === 'run') {
    return engine.view(currentRun(shown), request.name, request.selection, request.query);
  }
  if (shown.kind === 'comparison') {
    return engine.comparisonView(shown.comparison, request.name, request.options, request.query);
  }
  throw new Error('This report does not show a comparison.');
}

/** The commands act on what the editor paints, so the caller first makes that its own run. */
export async function runCommand(
  command: ReportCommand,
  shown: Shown,
  extensionUri: vscode.Uri,
): Promise<void> {
  switch (command) {
    case 'export':
      await vscode.commands.executeCommand('heatline.export');
      break;
    case 'profilePrecisely':
      await vscode.commands.executeCommand('heatline.profileAgainPrecisely', currentRun(shown));
      break;
    case 'showSourceDiff':
    case 'swapSides':
    case 'recordMoreRuns':
      await vscode.commands.executeCommand(`heatline.${command}`);
      break;
    case 'showAccuracy':
      await openManual(extensionUri, 'accuracy.md');
      break;
  }
}

export async function measureAgain(shown: Shown, measure: MeasureName): Promise<void> {
  await vscode.commands.executeCommand('heatline.measureAgain', currentRun(shown), measure);
}

export async function copyText(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('Heatline: rows copied', 2000);
}
