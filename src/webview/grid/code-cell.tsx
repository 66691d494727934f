import type { ComponentChildren, VNode } from 'preact';
import { baseName } from '../../protocol/figure-text';
import type { Category, SourcePlace } from '../../protocol/views';
import { categorySlice, placeText, shortPlaceText, type Slice } from '../labels';
import type { Column } from './grid-types';

export const OPEN_SOURCE = { label: 'Open Source', icon: 'go-to-file', key: 's' };

export function Swatch({ slice }: { slice: Slice }): VNode {
  return <span class="swatch" title={slice.label} style={{ color: `var(${slice.colour})` }} />;
}

interface NamedCode extends Pick<SourcePlace, 'file' | 'line'> {
  name: string;
  category?: Category;
}

/** A name and where it is. When room is short the place gives way first. */
export function CodeName(props: { code: NamedCode; children?: ComponentChildren }): VNode {
  const { code, children } = props;
  return (
    <>
      {code.category && <Swatch slice={categorySlice(code.category)} />}
      <span class="name">{code.name}</span>
      {children}
      <span class="place">{shortPlaceText(code)}</span>
    </>
  );
}

export function codeText(code: NamedCode): string {
  return code.file ? `${code.name} (${placeText(code)})` : code.name;
}

export function nameColumn<Row extends NamedCode>(title: string): Column<Row> {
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
      {category && <Swatch slice={categorySlice(category)} />}
      <span class="name">{name}</span>
      <span class="place">{file.slice(0, -name.length - 1)}</span>
    </>
  );
}

interface CodeLine extends NamedCode {
  text?: string;
}

/** A line goes by its place, then its text, or by its function where the run has no text. */
export function LineName({ code, place }: { code: CodeLine; place?: string }): VNode {
  return (
    <>
      {code.category && <Swatch slice={categorySlice(code.category)} />}
      <span class="name">{place ?? shortPlaceText(code)}</span>
      <span class={code.text ? 'place code' : 'place'}>{code.text ?? code.name}</span>
    </>
  );
}

export function lineText(code: CodeLine): string {
  return `${placeText(code)} in ${code.name}${code.text ? `: ${code.text}` : ''}`;
}
