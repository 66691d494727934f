/** Makes Hot Lines speak of the files as they are now, as the gutter does. */
import type { TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { Run } from '../engine/engine';
import { lineRangeText } from '../presentation/figure-text';
import type { HotLine } from '../protocol/requests';
import { lineMap, scriptsOf, type LineMap, type LineMaps } from './documents';
import { placeRows } from './line-marks';
import { currentText, isOlderVersion } from './locate';
import { STALE_REASON, textOfLine } from './painter';

const MAX_TEXT_LENGTH = 160;
const DELETED_NOTE = 'This line was deleted after it ran. A click opens the text that ran.';

interface FileNow {
  document: TextDocument;
  lines: LineMap;
}

export class EditedHotLines {
  constructor(
    private readonly documents: TextDocuments<TextDocument>,
    private readonly lineMaps: LineMaps,
  ) {}

  async follow(run: Run, hotLines: HotLine[]): Promise<HotLine[]> {
    const files = new Map<number, FileNow | undefined>();
    for (const script of new Set(hotLines.map((hotLine) => hotLine.script))) {
      files.set(script, await this.fileNow(run, script));
    }
    return hotLines.map((hotLine) => {
      const file = files.get(hotLine.script);
      const path = scriptsOf(run)[hotLine.script].localPath ?? undefined;
      return { ...(file ? asItIsNow(hotLine, file) : hotLine), path };
    });
  }

  /** None where going to a line opens the run's own text, which has the old numbers. */
  private async fileNow(run: Run, script: number): Promise<FileNow | undefined> {
    const { localPath, version } = scriptsOf(run)[script];
    if (localPath === null || isOlderVersion(version)) {
      return undefined;
    }
    const uri = URI.file(localPath).toString();
    const open = this.documents.get(uri);
    if (open) {
      return { document: open, lines: this.lineMaps.of(open, run, script) };
    }
    const text = await currentText(localPath, this.documents);
    return text === undefined
      ? undefined
      : {
          document: TextDocument.create(uri, '', 0, text),
          lines: lineMap(run.textOf(script), text),
        };
  }
}

function asItIsNow(hotLine: HotLine, { document, lines }: FileNow): HotLine {
  const { figure, notes } = hotLine;
  const placed = placeRows(lines, [hotLine], (span) => span).at(0);
  if (!placed) {
    return { ...hotLine, edit: 'deleted', figure: `${figure}?`, notes: [DELETED_NOTE, ...notes] };
  }
  const range = lineRangeText({ line: placed.lines[0], endLine: placed.lines.at(-1) ?? null });
  if (!placed.changed) {
    return { ...hotLine, lines: range };
  }
  const text = placed.lines.map((line) => textOfLine(document, line).trim()).join(' ');
  return {
    ...hotLine,
    edit: 'rewritten',
    lines: range,
    text: text.slice(0, MAX_TEXT_LENGTH),
    figure: `${figure}?`,
    notes: [STALE_REASON, ...notes],
  };
}
