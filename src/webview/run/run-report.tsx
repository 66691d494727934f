import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { paletteOf } from '../../presentation/heat-steps';
import { measurementOf } from '../../protocol/measurements';
import type { MeasurementFacts } from '../../protocol/views';
import { Answered } from '../controls/notices';
import { focusView, Tabs } from '../controls/tabs';
import { ScriptsContext } from '../grid/version-badge';
import { askRun } from '../host/extension';
import { useAnswer } from '../host/use-answer';
import { useNavigation, type TabId } from './navigation';
import { ReportHeader } from './report-header';
import { RunContext, type RunSubject } from './run-context';
import { Timeline } from './selection/timeline';
import { CallTreeView } from './views/call-tree-view';
import { CallsView } from './views/calls-view';
import { DeoptsView } from './views/deopts-view';
import { DetailsView } from './views/details-view';
import { EntryPointsView } from './views/entry-points-view';
import { FlameView } from './views/flame-view';
import { FunctionsView } from './views/functions-view';
import { LinesView } from './views/lines-view';
import { SummaryView } from './views/summary-view';
import { WaitsSummary } from './views/waits/waits-summary';
import { WaitsView } from './views/waits/waits-view';

interface Tab {
  id: TabId;
  title: string;
  View: () => VNode;
  /** For a view that only some collectors give. The others say why if they have nothing. */
  isOffered?: (measurement: MeasurementFacts) => boolean;
}

const TABS: Tab[] = [
  { id: 'summary', title: 'Summary', View: SummaryView },
  { id: 'functions', title: 'Functions', View: FunctionsView },
  { id: 'lines', title: 'Lines', View: LinesView },
  { id: 'tree', title: 'Call Tree', View: CallTreeView },
  { id: 'calls', title: 'Caller/Callee', View: CallsView },
  { id: 'details', title: 'Details', View: DetailsView },
  { id: 'flame', title: 'Flame Graph', View: FlameView },
  {
    id: 'entryPoints',
    title: 'C++ Entry Points',
    View: EntryPointsView,
    isOffered: ({ hasEntryPoints }) => hasEntryPoints,
  },
  {
    id: 'deopts',
    title: 'Deoptimisations',
    View: DeoptsView,
    isOffered: ({ knows }) => knows.deopts,
  },
];

/** Waits have no stacks, and are no share of the run, so the other views say nothing of them. */
const WAIT_TABS: Tab[] = [
  { id: 'summary', title: 'Summary', View: WaitsSummary },
  { id: 'waits', title: 'Waits', View: WaitsView },
];

export function RunReport(props: RunSubject & { wanted?: { functionId: number } }): VNode {
  const { wanted, ...subject } = props;
  const answer = useAnswer(subject.revision, () => askRun('overview', {}, {}));
  const navigation = useNavigation();

  // After a click on a lens the keyboard goes on in a new view, once the report has one.
  const hasViews = answer.value !== undefined;
  useLayoutEffect(() => {
    if (wanted) {
      navigation.visit(wanted.functionId);
      navigation.setTab('calls');
      focusView();
    }
  }, [wanted, hasViews]);

  return (
    <Answered answer={answer}>
      {(overview) => {
        const measurement = measurementOf(overview, subject.selection.metric);
        const isWaiting = measurement.metrics.some((metric) => metric.isWaiting);
        const tabs = (isWaiting ? WAIT_TABS : TABS).filter(
          (tab) => tab.isOffered?.(measurement) ?? true,
        );
        const { id, View } = tabs.find((tab) => tab.id === navigation.tab) ?? tabs[0];
        return (
          <RunContext.Provider value={{ ...subject, overview, measurement, navigation }}>
            <div class={`palette ${paletteOf(measurement.metrics[0])}-palette`}>
              <ReportHeader />
              {measurement.knows.time && overview.durationMs > 0 && <Timeline />}
              <Tabs tabs={tabs} current={id} onChange={navigation.setTab}>
                <ScriptsContext.Provider value={overview.scripts}>
                  <View key={wanted} />
                </ScriptsContext.Provider>
              </Tabs>
            </div>
          </RunContext.Provider>
        );
      }}
    </Answered>
  );
}
