/** What Caller/Callee and Details share: one function, its history, and the calls around it. */
import type { ComponentChildren, VNode } from 'preact';
import { shareText } from '../../../presentation/figure-text';
import { FIGURE_NAMES } from '../../../presentation/shown-figure';
import type { Basis, CallRow, Calls, FunctionRow } from '../../../protocol/views';
import type { NamedFigure, ViewAnswer } from '../../../protocol/views';
import { IconButton, LinkButton } from '../../controls/buttons';
import { handleKey } from '../../controls/keys';
import { Answered, Notes, Placeholder } from '../../controls/notices';
import { nameColumn, Swatch } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import { listedRows } from '../../grid/rows';
import { VersionBadge } from '../../grid/version-badge';
import { capitalised, categoryLegend, placeText, shortPlaceText } from '../../labels';
import { figureColumns, figureTooltip, sizeText } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun, useView } from '../run-context';
import { NoRows } from './no-rows';

interface FunctionViewProps<Name extends 'calls' | 'functionDetails'> {
  name: Name;
  children: (answer: NonNullable<ViewAnswer<Name>>) => ComponentChildren;
}

/** Shows the chosen function, or the costliest one until there is a choice. */
export function FunctionView<Name extends 'calls' | 'functionDetails'>(
  props: FunctionViewProps<Name>,
): VNode {
  const { functionId, back, forward } = useRun().navigation;
  const answer = useView(props.name, { functionId });
  const keymap = { Backspace: back, 'Shift+Backspace': forward };

  return (
    <div class="function-view" onKeyDown={(event) => handleKey(event, keymap)}>
      <Answered answer={answer}>
        {(value) =>
          value ? (
            <>
              {props.children(value)}
              <Notes notes={value.basis.notes} />
            </>
          ) : (
            <Placeholder>
              <NoRows />
            </Placeholder>
          )
        }
      </Answered>
    </div>
  );
}

interface FunctionCardProps {
  row: FunctionRow;
  basis: Basis;
  /** Listed after the function's own. */
  moreFigures?: NamedFigure[];
}

export function FunctionCard({ row, basis, moreFigures = [] }: FunctionCardProps): VNode {
  const { back, forward, tab } = useRun().navigation;
  const { open, calls, details } = useCodeActions();
  const other = tab === 'calls' ? details : calls;
  const figures = FIGURE_NAMES.flatMap((name) =>
    row[name] ? { ...row[name], name: capitalised(name) } : [],
  );
  return (
    <section class="function-card" aria-label="Current function">
      <div class="function-title">
        <Swatch entry={categoryLegend(row.category)} />
        <h2 title={row.name} aria-live="polite">
          {row.name}
        </h2>
        {row.tiers.length > 0 && <span class="badge">recompiled</span>}
        <VersionBadge script={row.script} />
        <span class="spare" title={placeText(row)}>
          {row.script !== null && (
            <LinkButton label={shortPlaceText(row)} onClick={() => open(row, true)} />
          )}
        </span>
        <IconButton
          icon="arrow-left"
          label="Back (Backspace)"
          disabled={!back}
          onClick={() => back?.()}
        />
        <IconButton
          icon="arrow-right"
          label="Forward (Shift+Backspace)"
          disabled={!forward}
          onClick={() => forward?.()}
        />
        <IconButton icon={other.icon} label={other.label} onClick={() => other.run(row)} />
      </div>
      <dl class="function-figures">
        {[...figures, ...moreFigures].map((figure) => (
          <div key={figure.name} title={figureTooltip(figure, basis)}>
            <dt>{figure.name}</dt>
            <dd>
              <strong>{shareText(figure.share)}</strong>{' '}
              <span class="muted size">· {sizeText(figure, basis)}</span>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

const SIDES = {
  callers: { title: 'Callers', empty: 'Nothing calls it here: it is at the root of its stacks.' },
  callees: { title: 'Callees', empty: 'No call that it makes was sampled.' },
};

interface CallsGridProps {
  calls: Calls;
  side: keyof typeof SIDES;
  maxRows?: number;
}

/** A click walks to the caller or callee. */
export function CallsGrid({ calls, side, maxRows }: CallsGridProps): VNode {
  const { measurement, navigation, selection } = useRun();
  const { source } = useCodeActions();
  const { functionId } = calls.function;
  const { title, empty } = SIDES[side];
  // The filter is never to blame: it does not apply to callers and callees.
  const whyEmpty = (): string => {
    if (!measurement.knows.stacks) {
      return 'This profile has no call stacks.';
    }
    return calls.function.total?.value === 0
      ? 'It has no samples in this selection. Widen it, or choose another function.'
      : empty;
  };
  return (
    <Grid
      id={side}
      label={title}
      order={[functionId, selection]}
      rows={listedRows(calls[side])}
      columns={[
        nameColumn(title),
        ...figureColumns<CallRow>('total', calls.basis, (row) => row.total),
      ]}
      onOpen={(row) => navigation.visit(row.functionId, functionId)}
      actions={[source]}
      maxRows={maxRows}
      empty={whyEmpty()}
    />
  );
}
