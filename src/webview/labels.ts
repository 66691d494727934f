/** The words and colours that stand for categories, states and places throughout the report. */
import { baseName } from '../presentation/figure-text';
import type { Category, Metric, SourcePlace } from '../protocol/views';

const CATEGORY_LABELS: Record<Category, string> = {
  own: 'Own code',
  dependency: 'Dependencies',
  node: 'Node.js',
  gc: 'Garbage collection',
  other: 'Other',
};

/** A part of a whole, with the name of its colour in the stylesheet. */
export interface LegendEntry {
  label: string;
  colour: string;
}

export function categoryLegend(category: string): LegendEntry {
  return { label: CATEGORY_LABELS[category as Category], colour: `--colour-${category}` };
}

export function stateLegend(state: string): LegendEntry {
  return {
    label: capitalised(state),
    colour: `--colour-${state.toLowerCase().replaceAll(' ', '-')}`,
  };
}

export function metricTitle({ name }: Metric): string {
  return ['time', 'samples', 'waits', 'allocated', 'retained'].includes(name)
    ? capitalised(name)
    : name;
}

/** Just enough of a path to tell it from others: `pad/index.js`, `node:…/loader`, `app.ts`. */
function shortFileName(file: string): string {
  const name = baseName(file);
  if (file.startsWith('node:')) {
    return name === file ? file : `node:…/${name}`;
  }
  return name.startsWith('index.') ? file.split(/[\\/]/).slice(-2).join('/') : name;
}

interface Place extends Pick<SourcePlace, 'file' | 'line'> {
  /** Such as `4–7`, in place of `line`. */
  lines?: string;
}

export function placeText({ file, line, lines }: Place): string {
  return file && line !== null ? `${file}:${lines ?? line}` : (file ?? '');
}

export function shortPlaceText(place: Place): string {
  return placeText({ ...place, file: place.file && shortFileName(place.file) });
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
