import * as vscode from 'vscode';
import type { FileBadge } from '../../protocol/requests';
import type { HeatDisplay } from './heat-display';

export function registerFileBadges(display: HeatDisplay): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri[]>();
  let badges = new Map<string, FileBadge>();

  const update = (): void => {
    const shown = display.switches.visible ? (display.highlights?.badges ?? []) : [];
    const before = badges;
    badges = new Map(shown.map((badge) => [vscode.Uri.file(badge.path).toString(), badge]));
    // Naming each file makes the explorer mark folders that have never been opened.
    changed.fire([...before.values(), ...shown].map(({ path }) => vscode.Uri.file(path)));
  };

  const provideFileDecoration = (uri: vscode.Uri): vscode.FileDecoration | undefined => {
    const found = badges.get(uri.toString());
    const color = found && new vscode.ThemeColor(`heatline.${found.colour}`);
    return found && { badge: found.badge, tooltip: found.tooltip, color, propagate: true };
  };

  return vscode.Disposable.from(
    display.onDidChangeHighlights(update),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration,
    }),
  );
}
