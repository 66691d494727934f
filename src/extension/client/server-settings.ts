import * as vscode from 'vscode';
import type { ServerSettings } from '../../protocol/requests';

/** What the user switches with a command, for this window only. */
export type Switches = Pick<ServerSettings, 'column' | 'visible'>;

const UNITS: ServerSettings['unit'][] = ['percent', 'samples', 'milliseconds'];

export function readServerSettings({ column, visible }: Switches): ServerSettings {
  const settings = vscode.workspace.getConfiguration('heatline');
  const roots = Object.entries(settings.get<Record<string, unknown> | null>('sourceRoots') ?? {});
  return {
    workspaceFolders: vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    sourceRoots: Object.fromEntries(
      roots.filter((root): root is [string, string] => typeof root[1] === 'string'),
    ),
    unit: UNITS.find((unit) => unit === settings.get('heat.unit')) ?? 'percent',
    codeLens: settings.get('codeLens.enabled') !== false,
    column,
    visible,
  };
}
