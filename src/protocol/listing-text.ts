/**
 * The text of annotated source and of assembly, in the language that `syntaxes/` describes:
 * `;` starts a comment, `│` stands before source and `┊` before an instruction.
 */
import { baseName, counted, countText, shareText, valueText } from './figure-text';
import type { Assembly, AssemblyStatement, Basis, Figure, ScriptHeat } from './views';

const FIGURE_WIDTHS = [7, 9, 12];
const POSITION_WIDTH = 8;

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

function figureColumns(figure: Figure | null | undefined, { metric }: Basis): string {
  if (!figure || (figure.value === 0 && !figure.samples)) {
    return columns([]);
  }
  const samples = figure.samples === null ? '' : countText(figure.samples);
  return columns([shareText(figure.share), samples, valueText(figure.value, metric)]);
}

function figureHeading(name: string, { metric }: Basis): string {
  return columns([name, 'samples', ` ${metric.name}`]);
}

function sourceRow(figures: string, line: number | null, text: string): string {
  return `${figures}${String(line ?? '').padStart(POSITION_WIDTH)} │ ${printable(text)}`.trimEnd();
}

export function annotatedSource(file: string, lines: string[], heat: ScriptHeat): string {
  const { basis } = heat;
  const rows = new Map(heat.lines.map((row) => [row.line, row]));
  const hasTotals = heat.lines.some(({ total }) => total !== null);
  const headings = figureHeading('self', basis) + (hasTotals ? figureHeading('total', basis) : '');
  const unplaced = heat.functions.flatMap((func) =>
    func.unplaced.map(({ name, share }) => `${func.name}: ${shareText(share)} in ${name}`),
  );
  const source = lines.map((text, index) => {
    const row = rows.get(index + 1);
    const total = hasTotals ? figureColumns(row?.total, basis) : '';
    return sourceRow(figureColumns(row?.self, basis) + total, index + 1, text);
  });
  return [
    ...[file, ...unplaced].map(comment),
    `;${headings.slice(1)}${'line'.padStart(POSITION_WIDTH)}`,
    ...source,
  ].join('\n');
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
