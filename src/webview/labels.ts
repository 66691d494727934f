/** The words and colours that stand for categories, states and places throughout the report. */
import { baseName } from '../protocol/figure-text';
import type { Category, Metric, SourcePlace } from '../protocol/views';

const CATEGORY_LABELS: Record<Category, string> = {
  own: 'Own code',
  dependency: 'Dependencies',
  node: 'Node.js',
  gc: 'Garbage collection',
  other: 'Other',
};

/** A part of a whole, with the name of its colour in the stylesheet. */
export interface Slice {
  label: string;
  colour: string;
}

export function categorySlice(category: string): Slice {
  return { label: CATEGORY_LABELS[category as Category], colour: `--colour-${category}` };
}

export function stateSlice(state: string): Slice {
  return {
    label: capitalised(state),
    colour: `--colour-${state.toLowerCase().replaceAll(' ', '-')}`,
  };
}

export function metricTitle({ name }: Metric): string {
  return name === 'time' || name === 'samples' ? capitalised(name) : name;
}

/** Just enough of a path to tell it from others: `pad/index.js`, `node:…/loader`, `app.ts`. */
function shortFileName(file: string): string {
  const name = baseName(file);
  if (file.startsWith('node:')) {
    return name === file ? file : `node:…/${name}`;
  }
  return name.startsWith('index.') ? file.split(/[\\/]/).slice(-2).join('/') : name;
}

export function placeText({ file, line }: Pick<SourcePlace, 'file' | 'line'>): string {
  return file && line !== null ? `${file}:${line}` : (file ?? '');
}

export function shortPlaceText({ file, line }: Pick<SourcePlace, 'file' | 'line'>): string {
  return placeText({ file: file && shortFileName(file), line });
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
