import type { CodeLens, Hover, MarkupContent } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BLOCK_SIGN } from '../../src/presentation/shown-figure';
import { fromEditorLine } from '../../src/protocol/requests';
import type { LanguageServer } from './language-server';

/** A document that is open in a `LanguageServer`. Lines count from 1, but for raw LSP answers. */
export class ServedDocument {
  private constructor(
    private readonly server: LanguageServer,
    private readonly document: TextDocument,
  ) {}

  static async open(server: LanguageServer, uri: string, text: string) {
    const textDocument = { uri, languageId: 'javascript', version: 1, text };
    await server.connection.sendNotification('textDocument/didOpen', { textDocument });
    return new ServedDocument(server, TextDocument.create(uri, 'javascript', 1, text));
  }

  get uri() {
    return this.document.uri;
  }

  get text() {
    return this.document.getText();
  }

  /** The first line that has this text. */
  lineWith(text: string) {
    return fromEditorLine(this.rangeOf(text).start.line);
  }

  /** Types over the first place with this text. */
  async replace(oldText: string, text: string) {
    const contentChanges = [{ range: this.rangeOf(oldText), text }];
    const { uri, version } = TextDocument.update(
      this.document,
      contentChanges,
      this.document.version + 1,
    );
    const change = { textDocument: { uri, version }, contentChanges };
    await this.server.connection.sendNotification('textDocument/didChange', change);
  }

  /** Types in front of the first place with this text. */
  insertBefore(oldText: string, text: string) {
    return this.replace(oldText, text + oldText);
  }

  close() {
    const textDocument = { uri: this.uri };
    return this.server.connection.sendNotification('textDocument/didClose', { textDocument });
  }

  /** All that the gutter is given: marks with their colours, expressions, the version. */
  paint() {
    return this.server.request('documentHeat', { uri: this.uri });
  }

  /** The text beside each line that has heat, such as `{ 3: '59%', 4: '⋮' }`. */
  async heat() {
    const marks = (await this.paint())?.marks ?? [];
    return Object.fromEntries(
      marks.map(({ line, text, block }) => [
        fromEditorLine(line),
        block && !block.isFirst ? BLOCK_SIGN : text,
      ]),
    );
  }

  /** From the top down, each with its line, title, tooltip and command. */
  async lensCommands() {
    const lenses = await this.server.connection.sendRequest<CodeLens[] | null>(
      'textDocument/codeLens',
      { textDocument: { uri: this.uri } },
    );
    return (lenses ?? [])
      .map(({ range, command }) => ({ line: fromEditorLine(range.start.line), ...command! }))
      .sort((a, b) => a.line - b.line);
  }

  /** The title of each lens, from the top down. */
  async lenses() {
    return (await this.lensCommands()).map(({ title }) => title);
  }

  /** The hover at the first place with this text, as it is sent. Empty if there is none. */
  async hoverMarkdown(text: string) {
    const hover = await this.server.connection.sendRequest<Hover | null>('textDocument/hover', {
      textDocument: { uri: this.uri },
      position: this.rangeOf(text).start,
    });
    return (hover?.contents as MarkupContent | undefined)?.value ?? '';
  }

  /** The same as it reads: without escapes, emphasis and the targets of links. */
  async hover(text: string) {
    const markdown = await this.hoverMarkdown(text);
    return markdown.replace(/\\(.)|\]\(command:[^)]*\)|[[*_]/g, '$1');
  }

  /** The server sends these when it is ready, so wait for them with `expect.poll`. */
  diagnostics() {
    return this.server.diagnostics.get(this.uri) ?? [];
  }

  private rangeOf(text: string) {
    const offset = this.text.indexOf(text);
    if (offset < 0) {
      throw new Error(`${this.uri} does not have the text "${text}".`);
    }
    const { document } = this;
    return { start: document.positionAt(offset), end: document.positionAt(offset + text.length) };
  }
}
