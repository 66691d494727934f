import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { shareText } from '../../../protocol/figure-text';
import { heatStep } from '../../../protocol/heat-steps';
import type { FunctionDetails, LineRow } from '../../../protocol/views';
import { Grid } from '../../grid/grid';
import type { Column } from '../../grid/grid-types';
import { listedRows } from '../../grid/rows';
import { figureText } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun } from '../run-context';
import { CallsGrid, FunctionCard, FunctionView } from './function-parts';
import { partsOf } from './functions-view';

const CALL_ROWS = 4;

interface SourceLine {
  line: number;
  text: string;
  heat: LineRow | undefined;
}

export function DetailsView(): VNode {
  const { stacks } = useRun().overview.knows;
  return (
    <FunctionView name="functionDetails">
      {(details) => (
        <>
          <FunctionCard
            row={details.function}
            basis={details.basis}
            facts={partsOf(details.function).map((part) => [
              part.name,
              figureText(part, details.basis),
            ])}
          />
          <SourceGrid details={details} />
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
  const { positions } = useRun().overview.knows;
  const { open } = useCodeActions();
  const lines = useMemo(() => sourceLines(details), [details]);
  const jump = useMemo(() => ({ index: hottestIndex(lines) }), [details.function.functionId]);

  const columns: Column<SourceLine>[] = [
    heatColumn('self', details),
    ...(positions === 'every-frame' ? [heatColumn('total', details)] : []),
    { title: 'Line', class: 'number line-number', text: ({ line }) => String(line) },
    {
      title: details.source ? 'Source, as it ran' : 'The run does not have this source',
      class: 'main',
      text: ({ text }) => text,
      render: ({ text }) => <span class="name code">{text}</span>,
    },
  ];
  return (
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
  );
}

/** Without the source, the lines that have heat are still worth listing. */
function sourceLines({ source, lines }: FunctionDetails): SourceLine[] {
  if (!source) {
    return lines.map((heat) => ({ line: heat.line, text: '', heat }));
  }
  const heatByLine = new Map(lines.map((heat) => [heat.line, heat]));
  const indents = source.lines.filter((text) => text.trim()).map((text) => text.search(/\S/));
  const margin = Math.min(...indents);
  return source.lines.map((text, index) => {
    const line = source.firstLine + index;
    return { line, text: text.slice(margin), heat: heatByLine.get(line) };
  });
}

function hottestIndex(lines: SourceLine[]): number {
  const heat = lines.map((line) => line.heat?.self.value ?? 0);
  return Math.max(0, heat.indexOf(Math.max(...heat)));
}

/** In the gutter's colours, on the gutter's scale. */
function heatColumn(kind: 'self' | 'total', details: FunctionDetails): Column<SourceLine> {
  const shareOf = ({ heat }: SourceLine): number => heat?.[kind]?.share ?? 0;
  const text = (line: SourceLine): string => (shareOf(line) > 0 ? shareText(shareOf(line)) : '');
  return {
    title: kind === 'self' ? 'Self' : 'Total',
    class: 'number heat',
    text,
    tooltip: ({ heat }) => (heat?.[kind] ? figureText(heat[kind], details.basis) : ''),
    render: (line) =>
      text(line) && (
        <span class={`tint heat${heatStep(shareOf(line), details.hottestShare[kind])}`}>
          {text(line)}
        </span>
      ),
  };
}
