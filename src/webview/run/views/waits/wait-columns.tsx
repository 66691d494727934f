import { lineRangeText } from '../../../../presentation/figure-text';
import { WAIT_HEADINGS, WAIT_MEANINGS, waitFigureText } from '../../../../presentation/wait-text';
import { waitRemarks } from '../../../../presentation/wait-text';
import type { WaitFigure, WaitRow } from '../../../../protocol/views';
import type { GridColumn } from '../../../grid/grid-types';
import { VersionBadge } from '../../../grid/version-badge';
import { shortPlaceText } from '../../../labels';
import { LINE_COLUMN } from '../lines-view';

/** A remark comes before the source, since a narrow report cuts the cell off. */
export const WAIT_LINE_COLUMN: GridColumn<WaitRow> = {
  ...LINE_COLUMN,
  tooltip: (row) => [LINE_COLUMN.text(row), ...waitRemarks(row)].join('\n'),
  render: (row) => (
    <>
      <span class="name">{shortPlaceText({ ...row, lines: lineRangeText(row) })}</span>
      <VersionBadge script={row.script} />
      <span class="place">
        {waitRemarks(row).map((remark) => (
          <span key={remark} class="remark">
            {remark}
          </span>
        ))}
        <span class="code">{row.text ?? row.name}</span>
      </span>
    </>
  ),
};

/** Cost has a bar, which is of the largest cost and not of the run. */
export function waitColumn(figure: WaitFigure, largestCostMs: number): GridColumn<WaitRow> {
  const text = (row: WaitRow): string => waitFigureText(row, figure);
  const column: GridColumn<WaitRow> = {
    title: WAIT_HEADINGS[figure],
    class: `number wait ${figure}`,
    sortBy: figure,
    text,
    tooltip: (row) => `${text(row)}\n${WAIT_MEANINGS[figure]}`,
  };
  if (figure === 'costMs') {
    column.render = (row) => (
      <span class="bar" style={{ '--share': row.costMs / (largestCostMs || 1) }}>
        {text(row)}
      </span>
    );
  }
  return column;
}
