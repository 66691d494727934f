import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { lineRangeText, shareText } from '../../../presentation/figure-text';
import { heatStep } from '../../../presentation/heat-steps';
import { BLOCK_SIGN, blockNote, FIGURE_NAMES } from '../../../presentation/shown-figure';
import { markIfInferred, shownFigure, shownGaps } from '../../../presentation/shown-figure';
import type { FigureName, FunctionDetails, LineRow } from '../../../protocol/views';
import { Grid } from '../../grid/grid';
import type { GridColumn } from '../../grid/grid-types';
import { listedRows } from '../../grid/rows';
import { capitalised } from '../../labels';
import { cellTooltip } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun } from '../run-context';
import { CallsGrid, FunctionCard, FunctionView } from './function-parts';
import { GapNotices } from './view-parts';

const CALL_ROWS = 4;

interface SourceLine {
  line: number;
  text: string;
  /** The rows that hold this line, the innermost last. */
  rows: LineRow[];
}

export function DetailsView(): VNode {
  const { stacks } = useRun().measurement.knows;
  return (
    <FunctionView name="functionDetails">
      {(details) => (
        <>
          <FunctionCard
            row={details.function}
            basis={details.basis}
            moreFigures={details.function.tiers}
          />
          <SourceGrid details={details} />
          <GapNotices gaps={shownGaps(details.function, 'cost')} />
          {stacks && (
            <div class="side-by-side">
              <CallsGrid calls={details} side="callers" maxRows={CALL_ROWS} />
              <CallsGrid calls={details} side="callees" maxRows={CALL_ROWS} />
            </div>
          )}
        </>
      )}
    </FunctionView>
  );
}

function SourceGrid({ details }: { details: FunctionDetails }): VNode {
  const { hasLineTotals } = useRun().measurement;
  const { open } = useCodeActions();
  const lines = useMemo(() => sourceLines(details), [details]);
  const jump = useMemo(() => ({ index: hottestIndex(lines) }), [details.function.functionId]);

  const hasFigure = { cost: details.function.cost !== null, self: true, total: hasLineTotals };
  const columns: GridColumn<SourceLine>[] = [
    ...FIGURE_NAMES.filter((name) => hasFigure[name]).map((name) => heatColumn(name, details)),
    { title: 'Line', class: 'number line-number', text: (line) => numberText(line, details) },
    {
      title: details.source ? 'Source, as it ran' : 'The run does not have this source',
      class: 'main',
      text: ({ text }) => text,
      render: ({ text }) => <span class="name code">{text}</span>,
    },
  ];
  return (
    <div class="source" style={{ '--rows': lines.length }}>
      <Grid
        id="source"
        label="Source"
        order={details.function.functionId}
        jump={jump}
        rows={listedRows(lines)}
        columns={columns}
        onOpen={({ line }, preserveFocus) => open({ ...details.function, line }, preserveFocus)}
        empty="The run has neither source nor lines for this function. Its callers may have both."
      />
    </div>
  );
}

/** Without the source, the lines that have heat are still worth listing. */
function sourceLines({ source, lines }: FunctionDetails): SourceLine[] {
  const rowsAt = (at: number): LineRow[] =>
    lines.filter(({ line, endLine }) => line <= at && at <= endLine);
  if (!source) {
    return lines.map((row) => ({ line: row.line, text: '', rows: [row] }));
  }
  const indents = source.lines.filter((text) => text.trim()).map((text) => text.search(/\S/));
  const margin = Math.min(...indents);
  return source.lines.map((text, index) => {
    const line = source.firstLine + index;
    return { line, text: text.slice(margin), rows: rowsAt(line) };
  });
}

/** Without the source, a block is one row. */
function numberText({ line, rows }: SourceLine, { source }: FunctionDetails): string {
  return source ? String(line) : lineRangeText(rows[0]);
}

function hottestIndex(lines: SourceLine[]): number {
  const heat = lines.map(({ rows }) => {
    const row = rows.at(-1);
    return row ? shownFigure(row, 'cost').value : 0;
  });
  return Math.max(0, heat.indexOf(Math.max(...heat)));
}

/** In the gutter's colours, on its scale. A block has its number on its first line. */
function heatColumn(name: FigureName, details: FunctionDetails): GridColumn<SourceLine> {
  const rowOf = ({ rows }: SourceLine): LineRow | undefined =>
    rows.findLast((row) => shownFigure(row, name).share > 0);
  const text = (line: SourceLine): string => {
    const row = rowOf(line);
    if (row?.line !== line.line) {
      return row ? BLOCK_SIGN : '';
    }
    return markIfInferred(row, name) + shareText(shownFigure(row, name).share);
  };
  return {
    title: capitalised(name),
    class: 'number heat',
    text,
    tooltip: (line) => {
      const row = rowOf(line);
      return row ? heatTooltip(row, name, details) : '';
    },
    render: (line) => {
      const row = rowOf(line);
      const step = row && heatStep(shownFigure(row, name).share, details.hottestShare[name]);
      return step && <span class={`tint heat${step}`}>{text(line)}</span>;
    },
  };
}

function heatTooltip(row: LineRow, name: FigureName, { basis }: FunctionDetails): string {
  const inferred = markIfInferred(row, name) !== '';
  const figure = cellTooltip({ ...shownFigure(row, name), inferred }, basis);
  return row.endLine > row.line ? `${figure}\n${blockNote(row)}` : figure;
}
