import * as vscode from 'vscode';
import { assemblyListing } from '../../presentation/listing-text';
import type { EditorLine } from '../../protocol/requests';
import type { ServerConnection } from '../client/server-connection';

export const ASSEMBLY_SCHEME = 'heatline-assembly';

/** Read-only listings of machine code. */
export class AssemblyDocuments implements vscode.TextDocumentContentProvider {
  private readonly listings = new Map<string, string>();
  private shownCount = 0;

  constructor(private readonly server: ServerConnection) {}

  provideTextDocumentContent({ query }: vscode.Uri): string {
    const text = this.listings.get(query);
    this.listings.delete(query);
    return text ?? '; Run Show Assembly again to fill this listing.';
  }

  /** Lists the function at the cursor, and goes to the hottest code of the cursor's line. */
  async show(editor: vscode.TextEditor | undefined): Promise<void> {
    if (!editor) {
      throw new Error('Put the cursor in a function with heat first.');
    }
    const assembly = await this.server.request('assembly', {
      uri: editor.document.uri.toString(),
      line: editor.selection.active.line as EditorLine,
    });
    const { text, statements } = assemblyListing(assembly);
    const pieces = statements.flatMap((statement, row) => {
      const isAskedFor = statement?.line === assembly.line && statement.script === assembly.script;
      const heat = statement?.instructions.reduce((sum, { self }) => sum + self.value, 0) ?? 0;
      return isAskedFor ? [{ row, heat }] : [];
    });
    const row = pieces.sort((a, b) => b.heat - a.heat).at(0)?.row ?? 0;

    const name = assembly.versions[0].function.name.replace(/[\\/]/g, ' ');
    const query = String(this.shownCount++);
    const uri = vscode.Uri.from({ scheme: ASSEMBLY_SCHEME, path: `/${name}.heatlisting`, query });
    this.listings.set(query, text);
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      selection: new vscode.Range(row, 0, row, 0),
    });
  }
}
