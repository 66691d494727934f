import * as vscode from 'vscode';

/** Shows a page of `docs/`, which ships with the extension. Its links and pictures work offline. */
export async function openManual(extensionUri: vscode.Uri, page = 'guide.md'): Promise<void> {
  const uri = vscode.Uri.joinPath(extensionUri, 'docs', page);
  await vscode.commands.executeCommand('markdown.showPreview', uri);
}
