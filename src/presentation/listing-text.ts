/**
 * The text of annotated source and of assembly, in the language that `syntaxes/` describes:
 * `;` starts a comment, `│` stands before source and `┊` before an instruction.
 */
import {
  baseName,
  counted,
  countText,
  INFERRED_MARK,
  INFERRED_NOTE,
  shareText,
  valueText,
} from './figure-text';
import type {
  Assembly,
  AssemblyStatement,
  Basis,
  Figure,
  FigureName,
  ScriptHeat,
} from '../protocol/views';

const FIGURE_WIDTHS = [7, 9, 12];
const POSITION_WIDTH = 8;
const SAME_STATEMENT = '↑';

/** Text from a profile must not move the cursor of a terminal or start a line of its own. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u2028\u2029]/gu, '�');
}

function comment(text: string): string {
  return `; ${printable(text)}`;
}

function columns(cells: string[]): string {
  return FIGURE_WIDTHS.map((width, column) => (cells[column] ?? '').padStart(width)).join('');
}

/** Assembly opens at half the window's width, so it has only the share and the samples. */
function narrow(figures: string): string {
  return figures.slice(0, FIGURE_WIDTHS[0] + FIGURE_WIDTHS[1]);
}

function figureColumns(figure: Figure | null | undefined, { metric }: Basis, mark = ''): string {
  if (!figure || (figure.value === 0 && !figure.samples)) {
    return columns([]);
  }
  const samples = figure.samples === null ? '' : countText(figure.samples);
  return columns([mark + shareText(figure.share), samples, valueText(figure.value, metric)]);
}

function figureHeading(name: string, { metric }: Basis): string {
  return columns([name, 'samples', ` ${metric.name}`]);
}

function sourceRow(figures: string, line: number | null, text: string): string {
  return `${figures}${String(line ?? '').padStart(POSITION_WIDTH)} │ ${printable(text)}`.trimEnd();
}

/** Own code leads with its cost, and gives self and total as shares alone. */
export function annotatedSource(
  title: string,
  lines: string[],
  heat: ScriptHeat,
  firstLine = 1,
): string {
  const { basis, functions } = heat;
  const names: FigureName[] = [
    ...(functions.some(({ cost }) => cost) ? (['cost', 'self'] as const) : (['self'] as const)),
    ...(heat.lines.some(({ total }) => total) ? (['total'] as const) : []),
  ];
  const trimmed = (cells: string, position: number): string =>
    position > 0 && names[0] === 'cost' ? cells.slice(0, FIGURE_WIDTHS[0]) : cells;
  const headings = names
    .map((name) => figureHeading(name, basis))
    .map(trimmed)
    .join('');
  const figures = new Map<number, string>();
  for (const row of heat.lines) {
    for (let line = row.line + 1; line <= row.endLine; line++) {
      figures.set(line, SAME_STATEMENT.padStart(FIGURE_WIDTHS[0]));
    }
    const markOf = (name: FigureName): string =>
      name === 'cost' && row.inferred ? INFERRED_MARK : '';
    const cells = names.map((name) => figureColumns(row[name], basis, markOf(name)));
    figures.set(row.line, cells.map(trimmed).join(''));
  }
  return [
    ...[title, ...listingNotes(heat)].map(comment),
    `;${headings.slice(1)}${'line'.padStart(POSITION_WIDTH)}`,
    ...lines.map((text, index) =>
      sourceRow(
        (figures.get(firstLine + index) ?? '').padEnd(headings.length),
        firstLine + index,
        text,
      ),
    ),
  ].join('\n');
}

function listingNotes({ lines, functions }: ScriptHeat): string[] {
  const gaps = functions.flatMap((func) =>
    (func.cost ? func.unplacedCost : func.unplaced).map((gap) => ({ ...gap, holder: func.name })),
  );
  const notes = [
    ...gaps.map(({ holder, name, share }) => `${holder}: ${shareText(share)} in ${name}`),
    ...new Set(gaps.map(({ name, advice }) => `For ${name}: ${advice}`)),
    lines.some(({ inferred }) => inferred) && INFERRED_NOTE,
    lines.some(({ line, endLine }) => endLine > line) &&
      `A line with ${SAME_STATEMENT} shares the figure above it: only the statement is known.`,
  ];
  return notes.filter((note) => note !== false);
}

export interface AssemblyListing {
  text: string;
  /** For each line of the text that shows a statement, that statement. */
  statements: (AssemblyStatement | undefined)[];
}

export function assemblyListing({ basis, versions }: Assembly): AssemblyListing {
  const lines = [comment('A sample often lands one instruction after the one that took the time.')];
  const statements: AssemblyListing['statements'] = [];
  for (const { function: func, tier, self, statements: versionStatements } of versions) {
    const samples = self.samples === null ? '' : `, ${counted(self.samples, 'sample')}`;
    lines.push('', comment(`${func.name}, ${tier}: ${shareText(self.share)}${samples}`));
    lines.push(`;${narrow(figureHeading('self', basis)).slice(1)}`);
    for (const statement of versionStatements) {
      statements[lines.length] = statement;
      lines.push(
        sourceRow(narrow(columns([])), statement.line, statementText(statement, func.file)),
      );
      for (const instruction of statement.instructions) {
        const offset = `0x${instruction.offset.toString(16)}`.padStart(POSITION_WIDTH);
        const figures = narrow(figureColumns(instruction.self, basis));
        lines.push(`${figures}${offset} ┊   ${instruction.text}`);
      }
    }
  }
  return { text: lines.join('\n'), statements };
}

function statementText(
  { file, line, text }: AssemblyStatement,
  functionFile: string | null,
): string {
  if (line === null) {
    return '// no source position';
  }
  return file === functionFile ? text : `${text} // inlined from ${baseName(file ?? '')}`;
}
