import type { VNode } from 'preact';
import { counted, countText, timeText } from '../../presentation/figure-text';
import { IconButton } from '../controls/buttons';
import { send } from '../host/extension';
import { useRun } from './run-context';
import { SelectionBar } from './selection/selection-bar';

/** One row where there is room: which run this is, the selection, and what can be done with it. */
export function ReportHeader(): VNode {
  const { run, overview, navigation } = useRun();
  const { durationMs, warnings } = overview;
  const facts = [
    run.live && 'recording',
    overview.measurements.some(({ knows }) => knows.time) && timeText(durationMs),
  ];
  return (
    <div class="report-header">
      <div class="run-title">
        <h1 title={run.title}>{run.title}</h1>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      <SelectionBar />
      {warnings.length > 0 && (
        <span class="warning-count">
          <IconButton
            icon="warning"
            label={`Show ${counted(warnings.length, 'Warning')}`}
            onClick={() => navigation.goTo('summary')}
          />
          {countText(warnings.length)}
        </span>
      )}
      <IconButton
        icon="export"
        label="Export…"
        onClick={() => send({ type: 'command', command: 'export' })}
      />
    </div>
  );
}
