import type { ComponentChildren, VNode } from 'preact';
import { baseName, lineRangeText } from '../../presentation/figure-text';
import type { Category, SourcePlace } from '../../protocol/views';
import { categoryLegend, placeText, shortPlaceText, type LegendEntry } from '../labels';
import type { GridColumn } from './grid-types';
import { VersionBadge } from './version-badge';

export const OPEN_SOURCE = { label: 'Open Source', icon: 'go-to-file', key: 's' };

export function Swatch({ entry }: { entry: LegendEntry }): VNode {
  return <span class="swatch" title={entry.label} style={{ color: `var(${entry.colour})` }} />;
}

interface NamedCode extends Pick<SourcePlace, 'file' | 'line'> {
  name: string;
  category?: Category;
  script?: number | null;
}

/** A name and where it is. When room is short the place gives way first. */
export function CodeName(props: { code: NamedCode; children?: ComponentChildren }): VNode {
  const { code, children } = props;
  return (
    <>
      {code.category && <Swatch entry={categoryLegend(code.category)} />}
      <span class="name">{code.name}</span>
      {children}
      <VersionBadge script={code.script} />
      <span class="place">{shortPlaceText(code)}</span>
    </>
  );
}

export function codeText(code: NamedCode): string {
  return code.file ? `${code.name} (${placeText(code)})` : code.name;
}

export function nameColumn<Row extends NamedCode>(title: string): GridColumn<Row> {
  return {
    title,
    class: 'main',
    sortBy: 'name',
    ascending: true,
    text: codeText,
    tooltip: codeText,
    render: (row) => <CodeName code={row} />,
  };
}

export function FileName({ file, category }: { file: string; category?: Category }): VNode {
  const name = baseName(file);
  return (
    <>
      {category && <Swatch entry={categoryLegend(category)} />}
      <span class="name">{name}</span>
      <span class="place">{file.slice(0, -name.length - 1)}</span>
    </>
  );
}

interface CodeLine extends NamedCode {
  text?: string;
  endLine?: number | null;
}

function withLines(code: CodeLine): CodeLine & { lines?: string } {
  const { line, endLine = null } = code;
  return line === null ? code : { ...code, lines: lineRangeText({ line, endLine }) };
}

/** A line goes by its place, then its text, or by its function where the run has no text. */
export function LineName({ code }: { code: CodeLine }): VNode {
  return (
    <>
      {code.category && <Swatch entry={categoryLegend(code.category)} />}
      <span class="name">{shortPlaceText(withLines(code))}</span>
      <VersionBadge script={code.script} />
      <span class={code.text ? 'place code' : 'place'}>{code.text ?? code.name}</span>
    </>
  );
}

export function codeLineLabel(code: CodeLine): string {
  return `${placeText(withLines(code))} in ${code.name}${code.text ? `: ${code.text}` : ''}`;
}
