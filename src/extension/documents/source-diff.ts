import * as vscode from 'vscode';
import { baseName } from '../../presentation/figure-text';
import { plainLabel } from '../messages';
import type { Services } from '../services';
import { storedUri } from './source-navigator';

/** Opens a file as it was in the two compared runs, side by side. */
export async function showSourceDiff({ engine, display }: Services): Promise<void> {
  const { shown } = display;
  if (shown?.kind !== 'comparison') {
    throw new Error('Compare two runs first.');
  }
  const [base, head] = [shown.comparison.base[0], shown.comparison.head[0]];
  const [baseScripts, headScripts] = (
    await Promise.all([base, head].map((run) => engine.open(run)))
  ).map(({ scripts }) => scripts);
  const pairs = await engine.comparisonView(shown.comparison, 'scriptPairs', shown.options, {});
  const items = pairs
    .filter((pair) => baseScripts[pair.base].hasText && headScripts[pair.head].hasText)
    .map((pair) => ({
      ...pair,
      label: plainLabel(vscode.workspace.asRelativePath(pair.file)),
      description: pair.edited ? 'edited' : undefined,
    }));
  if (items.length === 0) {
    throw new Error('These runs hold the text of no common file; compare runs saved with sources.');
  }
  const edited = items.filter((item) => item.edited);
  const title = 'Show which file as it was in the two runs?';
  const chosen =
    edited.length === 1 ? edited[0] : await vscode.window.showQuickPick(items, { title });
  if (chosen) {
    await showAtFullWidth(
      storedUri({ run: base, file: baseScripts[chosen.base].file }),
      storedUri({ run: head, file: chosen.file }),
      `${baseName(chosen.file)} (baseline ↔ current)`,
    );
  }
}

/**
 * In a narrow group the editor shows a diff inline, where the baseline has no place for its heat.
 * The diff's own group goes when the diff is closed, which brings the user's layout back.
 */
async function showAtFullWidth(base: vscode.Uri, head: vscode.Uri, title: string): Promise<void> {
  const groups = vscode.window.tabGroups.all.length;
  const viewColumn = groups === 1 ? vscode.ViewColumn.Active : groups + 1;
  await vscode.commands.executeCommand('vscode.diff', base, head, title, { viewColumn });
  if (groups > 1) {
    await vscode.commands.executeCommand('workbench.action.toggleMaximizeEditorGroup');
  }
}
