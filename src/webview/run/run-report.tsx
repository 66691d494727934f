import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { counted, countText, timeText } from '../../protocol/figure-text';
import type { Overview } from '../../protocol/views';
import { IconButton } from '../controls/buttons';
import { Answered } from '../controls/notices';
import { Tabs } from '../controls/tabs';
import { askRun, send } from '../host/extension';
import { useAnswer } from '../host/use-answer';
import { useNavigation, type TabId } from './navigation';
import { RunContext, useRun, type RunSubject } from './run-context';
import { SelectionBar } from './selection/selection-bar';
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

interface Tab {
  id: TabId;
  title: string;
  View: () => VNode;
  /** For a view that only some collectors give. The others say why if they have nothing. */
  isOffered?: (overview: Overview) => boolean;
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
    isOffered: (overview) => overview.hasEntryPoints,
  },
  {
    id: 'deopts',
    title: 'Deoptimisations',
    View: DeoptsView,
    isOffered: (overview) => overview.knows.deopts,
  },
];

export function RunReport(props: RunSubject & { wanted?: { functionId: number } }): VNode {
  const { wanted, ...subject } = props;
  const answer = useAnswer(subject.revision, () => askRun('overview', {}, {}));
  const navigation = useNavigation();

  useLayoutEffect(() => {
    if (wanted) {
      navigation.visit(wanted.functionId);
      navigation.setTab('calls');
    }
  }, [wanted]);

  return (
    <Answered answer={answer}>
      {(overview) => {
        const tabs = TABS.filter((tab) => tab.isOffered?.(overview) ?? true);
        const { id, View } = tabs.find((tab) => tab.id === navigation.tab) ?? tabs[0];
        return (
          <RunContext.Provider value={{ ...subject, overview, navigation }}>
            <TitleBar />
            <SelectionBar />
            {overview.knows.time && overview.durationMs > 0 && <Timeline />}
            <Tabs tabs={tabs} current={id} onChange={navigation.setTab}>
              <View />
            </Tabs>
          </RunContext.Provider>
        );
      }}
    </Answered>
  );
}

function TitleBar(): VNode {
  const { run, overview, navigation } = useRun();
  const { knows, durationMs, threads, warnings } = overview;
  const facts = [
    run.live && 'recording',
    knows.time && timeText(durationMs),
    threads.length > 1 && counted(threads.length, 'thread'),
    overview.run.collector,
  ];
  return (
    <div class="title-bar">
      <h1 title={run.title}>{run.title}</h1>
      <span class="muted spare">{facts.filter(Boolean).join(' · ')}</span>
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
