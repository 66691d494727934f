/** The rows of the Hot Lines view. */
import * as vscode from 'vscode';
import { baseName } from '../../presentation/figure-text';
import { printable } from '../../presentation/listing-text';
import { REVEAL_COMMAND, SELECT_VERSION_COMMAND } from '../../protocol/requests';
import type { Highlights, HotLine, RunPart } from '../../protocol/requests';
import { FIGURE_MEANINGS } from '../../presentation/shown-figure';

export interface HotItem extends vscode.TreeItem {
  children?: HotItem[];
}

const PART_ICONS: Record<RunPart['kind'], string> = {
  function: 'question',
  version: 'versions',
  package: 'package',
  loading: 'file-code',
  gc: 'trash',
  node: 'server-process',
  other: 'gear',
};

/** Under cost there are two groups, whose figures add up to the run. */
export function hotLineItems({ hotLines, balance }: Highlights): HotItem[] {
  const lines = hotLines.map(lineItem);
  if (!balance) {
    return lines;
  }
  const { onLines, onOtherLines, elsewhere, parts } = balance;
  if (onOtherLines) {
    const iconPath = new vscode.ThemeIcon('ellipsis');
    lines.push({ label: `${onOtherLines}  your other lines`, iconPath });
  }
  const groups = [
    {
      id: 'lines',
      label: `${onLines}  On your lines`,
      tooltip: FIGURE_MEANINGS.cost,
      children: lines,
    },
    {
      id: 'elsewhere',
      label: `${elsewhere}  Under none of your lines`,
      children: parts.map(partItem),
    },
  ];
  return groups
    .filter(({ children }) => children.length > 0)
    .map((group) => ({ ...group, collapsibleState: vscode.TreeItemCollapsibleState.Expanded }));
}

function lineItem(hotLine: HotLine, rank: number): HotItem {
  const { figure, text, name, file, lines, notes, colour, edit } = hotLine;
  const lineText = edit === 'deleted' ? ' (deleted line)' : `:${lines}`;
  return {
    label: `${figure}  ${baseName(file)}${lineText}`,
    description: printable(text || name),
    tooltip: [`${name}, ${file}${lineText}`, ...notes].map(printable).join('\n'),
    iconPath: new vscode.ThemeIcon(
      iconOf(colour),
      new vscode.ThemeColor(edit || colour === null ? 'disabledForeground' : `heatline.${colour}`),
    ),
    command: { title: 'Go to Line', command: 'heatline.goToHotLine', arguments: [rank] },
  };
}

function iconOf(colour: HotLine['colour']): string {
  if (colour === null) {
    return 'clock';
  }
  return colour === 'fasterMark' ? 'arrow-down' : 'flame';
}

function partItem(part: RunPart): HotItem {
  const { figure, name, kind, note } = part;
  return {
    label: printable(`${figure}  ${name}`),
    tooltip: [name, ...(note ? [note] : [])].map(printable).join('\n'),
    iconPath: new vscode.ThemeIcon(PART_ICONS[kind]),
    command: commandOf(part),
  };
}

function commandOf({ kind, file, place }: RunPart): vscode.Command | undefined {
  if (kind === 'version') {
    return { title: 'Select Version', command: SELECT_VERSION_COMMAND, arguments: [file] };
  }
  return place ? { title: 'Go to Source', command: REVEAL_COMMAND, arguments: [place] } : undefined;
}
