import * as vscode from 'vscode';
import { HEAT_STEPS } from '../../presentation/heat-steps';
import { printable } from '../../presentation/listing-text';
import { STALE_COLOUR, type DocumentHeat, type HeatMark } from '../../protocol/requests';
import { BLOCK_SIGN } from '../../presentation/shown-figure';

export type HeatStyle = 'column' | 'border';
type Colour = HeatMark['colour'];

const NO_BREAK_SPACE = '\u00a0';
/** Fits a number such as `−120ms`. The column grows in a file that has a longer one. */
const NUMBER_WIDTH = 6;

const themeColour = (name: string): vscode.ThemeColor => new vscode.ThemeColor(`heatline.${name}`);
const startOf = (line: number): vscode.Range => new vscode.Range(line, 0, line, 0);

function numberColours(colour: Colour): vscode.ThemableDecorationAttachmentRenderOptions {
  const dim = new vscode.ThemeColor('descriptionForeground');
  if (colour === null) {
    return { color: dim };
  }
  const bright = themeColour(
    [`heat${HEAT_STEPS}`, `memory${HEAT_STEPS}`].includes(colour)
      ? 'hottestForeground'
      : 'heatForeground',
  );
  return { backgroundColor: themeColour(colour), color: colour === STALE_COLOUR ? dim : bright };
}

/**
 * A real gutter icon would swallow the click that sets a breakpoint, so the column is attached
 * before the first character of every line instead.
 */
function columnCell(colour: Colour, width: number): vscode.DecorationRenderOptions {
  return {
    before: {
      ...numberColours(colour),
      contentText: NO_BREAK_SPACE,
      width: `${width + 0.5}ch`,
      height: '100%',
      margin: '0 1ch 0 0',
      fontStyle: 'normal',
      fontWeight: 'normal',
    },
  };
}

function borderAndNumber(colour: Colour): vscode.DecorationRenderOptions {
  return {
    isWholeLine: true,
    borderColor: colour === null ? 'transparent' : themeColour(colour),
    borderStyle: 'solid',
    borderWidth: '0 0 0 4px',
    after: { ...numberColours(colour), margin: '0 0 0 2ch' },
  };
}

/** Draws heat in editors, in one style. Disposing of it wipes them. */
export class HeatDecorations implements vscode.Disposable {
  private readonly types = new Map<string, vscode.TextEditorDecorationType>();

  constructor(readonly style: HeatStyle) {}

  /** Draws numbers only on `nearLines`, and ruler marks for all. */
  paint(editor: vscode.TextEditor, heat: DocumentHeat | undefined, nearLines: number[]): void {
    const wanted = new Map(
      [...this.types.values()].map((type) => [type, [] as vscode.DecorationOptions[]]),
    );
    const add = (
      type: vscode.TextEditorDecorationType,
      options: vscode.DecorationOptions,
    ): void => {
      const list = wanted.get(type) ?? [];
      list.push(options);
      wanted.set(type, list);
    };
    const marks = new Map<number, HeatMark>(heat?.marks.map((mark) => [mark.line, mark]));
    const width = [...marks.values()].reduce(
      (widest, { text }) => Math.max(widest, text.length),
      NUMBER_WIDTH,
    );
    for (const line of marks.size > 0 ? nearLines : []) {
      const mark = marks.get(line);
      if (mark) {
        const renderOptions = this.number(mark, width);
        add(this.cellType(mark, width), { range: startOf(line), renderOptions });
        if (mark.note !== undefined && line < editor.document.lineCount) {
          const { end } = editor.document.lineAt(line).range;
          const after = { contentText: printable(mark.note) };
          add(this.noteType(), { range: new vscode.Range(end, end), renderOptions: { after } });
        }
      } else if (this.style === 'column') {
        add(this.cellType({ colour: null }, width), { range: startOf(line) });
      }
    }
    for (const { line, rulerColour } of marks.values()) {
      if (rulerColour) {
        add(this.rulerType(rulerColour), { range: startOf(line) });
      }
    }
    const isMemory = [...marks.values()].some(({ colour }) => colour?.startsWith('memory'));
    for (const { line, start, end } of heat?.expressions ?? []) {
      const range = new vscode.Range(line, start, line, end);
      add(this.expressionType(isMemory ? 'memory' : 'heat'), {
        range,
        hoverMessage: 'The hottest expression of this line.',
      });
    }
    wanted.forEach((options, type) => editor.setDecorations(type, options));
  }

  dispose(): void {
    this.types.forEach((type) => type.dispose());
  }

  private number({ text, block }: HeatMark, width: number): vscode.DecorationInstanceRenderOptions {
    const continues = block?.isFirst === false;
    if (this.style === 'column') {
      const contentText = (continues ? BLOCK_SIGN : text).padStart(width, NO_BREAK_SPACE);
      return { before: { contentText } };
    }
    const label = block ? `${text} for these ${block.lines} lines` : text;
    return continues ? {} : { after: { contentText: NO_BREAK_SPACE + label + NO_BREAK_SPACE } };
  }

  private cellType(
    { colour, block }: Pick<HeatMark, 'colour' | 'block'>,
    width: number,
  ): vscode.TextEditorDecorationType {
    if (this.style === 'column') {
      return this.type(`cell ${colour} ${width}`, columnCell(colour, width));
    }
    // Only the border shows how far a block goes, so even a cold one needs it.
    const border = colour ?? (block ? 'heat1' : null);
    return this.type(`border ${border}`, borderAndNumber(border));
  }

  private rulerType(colour: string): vscode.TextEditorDecorationType {
    return this.type(`ruler ${colour}`, {
      overviewRulerColor: themeColour(colour),
      overviewRulerLane: vscode.OverviewRulerLane.Center,
    });
  }

  private noteType(): vscode.TextEditorDecorationType {
    const color = new vscode.ThemeColor('editorCodeLens.foreground');
    return this.type('note', { after: { color, fontStyle: 'italic', margin: '0 0 0 2ch' } });
  }

  private expressionType(palette: string): vscode.TextEditorDecorationType {
    return this.type(`expression ${palette}`, {
      backgroundColor: themeColour(`${palette}2`),
      borderColor: themeColour(`${palette}Mark`),
      borderStyle: 'solid',
      borderWidth: '0 0 2px 0',
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    });
  }

  private type(
    name: string,
    options: vscode.DecorationRenderOptions,
  ): vscode.TextEditorDecorationType {
    const type = this.types.get(name) ?? vscode.window.createTextEditorDecorationType(options);
    this.types.set(name, type);
    return type;
  }
}
