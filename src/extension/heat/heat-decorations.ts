import * as vscode from 'vscode';
import { HEAT_STEPS } from '../../protocol/heat-steps';
import { STALE_COLOUR, type DocumentHeat, type HeatMark } from '../../protocol/requests';

export type HeatStyle = 'column' | 'border';
type Colour = HeatMark['colour'];

const NO_BREAK_SPACE = '\u00a0';
/** The longest number, such as `−120ms`. */
const NUMBER_WIDTH = 6;

const themeColour = (name: string): vscode.ThemeColor => new vscode.ThemeColor(`heatline.${name}`);
const startOf = (line: number): vscode.Range => new vscode.Range(line, 0, line, 0);

function numberColours(colour: Colour): vscode.ThemableDecorationAttachmentRenderOptions {
  const dim = new vscode.ThemeColor('descriptionForeground');
  if (colour === null) {
    return { color: dim };
  }
  const bright = themeColour(
    colour === `heat${HEAT_STEPS}` ? 'hottestForeground' : 'heatForeground',
  );
  return { backgroundColor: themeColour(colour), color: colour === STALE_COLOUR ? dim : bright };
}

/**
 * A real gutter icon would swallow the click that sets a breakpoint, so the column is attached
 * before the first character of every line instead.
 */
function columnCell(colour: Colour): vscode.DecorationRenderOptions {
  return {
    before: {
      ...numberColours(colour),
      contentText: NO_BREAK_SPACE,
      width: `${NUMBER_WIDTH + 0.5}ch`,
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
    for (const line of marks.size > 0 ? nearLines : []) {
      const mark = marks.get(line);
      if (mark) {
        add(this.cellType(mark.colour), { range: startOf(line), renderOptions: this.number(mark) });
      } else if (this.style === 'column') {
        add(this.cellType(null), { range: startOf(line) });
      }
    }
    for (const { line, rulerColour } of marks.values()) {
      if (rulerColour) {
        add(this.rulerType(rulerColour), { range: startOf(line) });
      }
    }
    for (const { line, start, end } of heat?.expressions ?? []) {
      const range = new vscode.Range(line, start, line, end);
      add(this.expressionType(), { range, hoverMessage: 'The hottest expression of this line.' });
    }
    wanted.forEach((options, type) => editor.setDecorations(type, options));
  }

  dispose(): void {
    this.types.forEach((type) => type.dispose());
  }

  private number({ text }: HeatMark): vscode.DecorationInstanceRenderOptions {
    return this.style === 'column'
      ? { before: { contentText: text.padStart(NUMBER_WIDTH, NO_BREAK_SPACE) } }
      : { after: { contentText: NO_BREAK_SPACE + text + NO_BREAK_SPACE } };
  }

  private cellType(colour: Colour): vscode.TextEditorDecorationType {
    return this.type(
      `cell ${colour}`,
      this.style === 'column' ? columnCell(colour) : borderAndNumber(colour),
    );
  }

  private rulerType(colour: string): vscode.TextEditorDecorationType {
    return this.type(`ruler ${colour}`, {
      overviewRulerColor: themeColour(colour),
      overviewRulerLane: vscode.OverviewRulerLane.Center,
    });
  }

  private expressionType(): vscode.TextEditorDecorationType {
    return this.type('expression', {
      backgroundColor: themeColour('heat2'),
      borderColor: themeColour('heatMark'),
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
