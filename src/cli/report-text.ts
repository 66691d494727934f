/** A view as text, for `heatline report` and for agents. */
import type { Basis } from '../engine/engine';
import { amountText, counted, countText } from '../presentation/figure-text';
import { textTable } from './output';
import type { PrintableView } from './report-columns';

/** A table of a tree leaves out calls with less. */
export const TABLE_TRIM_PERCENT = 0.5;

export function notesOf<Row>({ page, cautions = [] }: PrintableView<Row>): string[] {
  return [...page.basis.notes, ...cautions];
}

/** `more` says how to get the rows after these. */
export function tableText<Row>(
  { page, columns, beside }: PrintableView<Row>,
  more = '--limit shows them',
): string {
  const hidden = page.rowCount - page.rows.length;
  return [
    page.rows.length > 0 ? textTable(columns, page.rows) : 'No rows.',
    ...(hidden > 0 ? [`… and ${countText(hidden)} more; ${more}.`] : []),
    ...(beside ? ['', beside.text] : []),
  ].join('\n');
}

export function totalsText({ totalSamples, idleSamples, busyValue, metric }: Basis): string {
  const busy = amountText(busyValue, metric);
  if (totalSamples === null || idleSamples === null) {
    return busy;
  }
  const idle = idleSamples > 0 ? `, besides ${countText(idleSamples)} idle` : '';
  return `${busy} in ${counted(totalSamples - idleSamples, 'sample')}${idle}`;
}
