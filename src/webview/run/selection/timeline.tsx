import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Overview, TimelineQuery } from '../../../protocol/views';
import { Button, IconButton } from '../../controls/buttons';
import { Dropdown } from '../../controls/fields';
import { handleKey } from '../../controls/keys';
import { Answered } from '../../controls/notices';
import { useUnfolded } from '../../controls/use-unfolded';
import { Swatch } from '../../grid/code-cell';
import { askRun } from '../../host/extension';
import { usePreference } from '../../host/saved-state';
import { useAnswer, type Answer } from '../../host/use-answer';
import { categoryLegend, stateLegend } from '../../labels';
import { useRun } from '../run-context';
import { toCurves } from './memory-chart';
import { rangeText, type TimeRange } from './time-range';
import type { Chart } from './timeline-chart';
import { TimelinePlot } from './timeline-plot';

type Stacking = TimelineQuery['by'];

/** Folded, it is a thin strip without axis or legend, on which a range can still be chosen. */
export function Timeline(): VNode {
  const { overview, measurement, selection, select } = useRun();
  const [stacking, setStacking] = usePreference<Stacking>('timeline.by', 'category');
  const answer = useChart(measurement.knows.vmStates ? stacking : 'category');
  const [draft, setDraft] = useState<TimeRange>();
  const [isOpen, toggle] = useUnfolded('timeline');
  const section = useRef<HTMLElement>(null);

  const { fromMs, toMs } = selection;
  const isFiltered = fromMs !== undefined || toMs !== undefined;
  const applied = { fromMs: fromMs ?? 0, toMs: toMs ?? overview.durationMs };
  const range = draft ?? (isFiltered ? applied : undefined);

  const apply = (chosen: Partial<TimeRange>): void => {
    // The button that was pressed goes away.
    if (document.activeElement instanceof HTMLButtonElement) {
      section.current?.querySelector<HTMLElement>('[role=slider]')?.focus();
    }
    setDraft(undefined);
    select({ fromMs: chosen.fromMs, toMs: chosen.toMs });
  };
  const dismiss = draft ? () => setDraft(undefined) : () => apply({});
  const keymap = { Enter: draft && (() => apply(draft)), Escape: range && dismiss };

  return (
    <section ref={section} class={isOpen ? 'timeline' : 'timeline folded'} aria-label="Timeline">
      <IconButton
        icon={isOpen ? 'chevron-down' : 'chevron-right'}
        label={isOpen ? 'Fold the Timeline' : 'Unfold the Timeline'}
        expanded={isOpen}
        onClick={toggle}
      />
      <Answered answer={answer}>
        {(chart) => (
          <>
            <div onKeyDown={(event) => handleKey(event, keymap)}>
              <TimelinePlot chart={chart} hasAxis={isOpen} range={range} onDraft={setDraft} />
            </div>
            {(isOpen || range) && (
              <div class="timeline-footer">
                <Legend chart={chart} />
                {isOpen && measurement.knows.vmStates && (
                  <Dropdown
                    label="Stack the timeline"
                    value={stacking}
                    options={[
                      ['category', 'By category'],
                      ['state', 'By VM state'],
                    ]}
                    onChange={setStacking}
                  />
                )}
                {range && <span class="range-text">{rangeText(range, chart.durationMs)}</span>}
                {draft && (
                  <Button label="Filter by Selection" primary onClick={() => apply(draft)} />
                )}
                {range && <IconButton icon="close" label="Clear Time Range" onClick={dismiss} />}
              </div>
            )}
          </>
        )}
      </Answered>
    </section>
  );
}

function useChart(by: Stacking): Answer<Chart> {
  const { overview, selection, revision } = useRun();
  const whole = { ...selection, fromMs: undefined, toMs: undefined };
  const query = { by, buckets: bucketsFor(overview) };
  const legendOf = by === 'category' ? categoryLegend : stateLegend;
  return useAnswer([whole, query, revision], async () => {
    const { memory, ...timeline } = await askRun('timeline', whole, query);
    const showsMemory = memory.length > 0;
    const series = timeline.series
      .filter(({ values }) => values.some((value) => value > 0))
      .map(({ name, values }) => ({ ...legendOf(name), values }));
    return {
      ...timeline,
      series: showsMemory ? toCurves(memory) : series,
      showsMemory,
      buckets: query.buckets,
    };
  });
}

/** A bar holds several samples, or the chart would show the sampler's rhythm and little else. */
function bucketsFor({ durationMs, run }: Overview): number {
  const intervalMs = (run.intervalMicroseconds ?? 1000) / 1000;
  return Math.min(Math.max(Math.floor(durationMs / (8 * intervalMs)), 10), 200);
}

function Legend({ chart }: { chart: Chart }): VNode {
  return (
    <ul class="legend spare">
      {chart.series.map((series) => (
        <li key={series.label}>
          <Swatch entry={series} />
          {series.label}
        </li>
      ))}
    </ul>
  );
}
