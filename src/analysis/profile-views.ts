import { allMetrics } from '../model/measurements';
import type { Profile } from '../model/profile';
import { callsByNameView, callsView } from './views/functions/calls';
import { cautionsView } from './views/run/cautions';
import { ownLinesView } from './views/cost/own-lines';
import { spendingView } from './views/cost/spending';
import { deoptsView } from './views/runtime/deopts';
import { functionDetailsView, lineDetailsView } from './views/lines/details';
import { entryPointsView, withEntryPointFrames } from './views/runtime/entry-points';
import { checkFilter } from './filter/check-filter';
import { functionsView } from './views/functions/functions';
import { groupsView } from './views/functions/groups';
import { lazy, RecentResults } from './lazy';
import { linesView } from './views/lines/lines';
import { overviewOf } from './views/run/overview';
import { ProfileIndex } from './indexes/profile-index';
import { hasTimeRange } from './slice/sample-spans';
import { scriptHeatView } from './views/lines/script-heat';
import { Slice } from './slice/slice';
import { statesView, threadsView } from './views/runtime/states';
import { summaryView } from './views/run/summary';
import { timelineView } from './views/run/timeline';
import { flameView } from './views/trees/flame';
import { hotPathView, treeView } from './views/trees/tree-rows';
import { blocksView, inWholeTime } from './views/waits/blocks';
import { withWaitCosts } from './views/waits/wait-costs';
import { inWaits, waitsView } from './views/waits/waits';
import type { Selection, ViewAnswer, ViewName, ViewQuery } from './view-types';

type Answerers = {
  [Name in ViewName]: (selection: Selection, query: ViewQuery<Name>) => ViewAnswer<Name>;
};

/** Answers any view of one profile, and keeps what the last few selections worked out. */
export class ProfileViews {
  readonly index: ProfileIndex;
  private readonly slices: RecentResults<Slice>;
  private readonly overview = lazy(() => overviewOf(this.index));
  private readonly withEntryPoints = lazy(
    () => new ProfileViews(withEntryPointFrames(this.index.profile)),
  );

  private readonly answerers: Answerers = {
    overview: () => this.overview(),
    shownScripts: this.onSlice((slice) =>
      this.overview().scripts.filter(({ script }) => slice.showsScript(script)),
    ),
    summary: this.onSlice(summaryView),
    cautions: this.onSlice(cautionsView),
    spending: this.onSlice(spendingView),
    timeline: (selection, query) =>
      timelineView(this.slice({ ...selection, fromMs: undefined, toMs: undefined }), query),
    functions: this.onSlice(functionsView),
    lines: this.onSlice(linesView),
    ownLines: this.onSlice(ownLinesView),
    groups: this.onSlice(groupsView),
    tree: this.onTree(treeView),
    hotPath: this.onTree(hotPathView),
    flame: this.onTree(flameView),
    calls: this.onSlice(callsView),
    callsByName: this.onSlice(callsByNameView),
    functionDetails: this.onSlice(functionDetailsView),
    states: this.onSlice(statesView),
    threads: this.onSlice(threadsView),
    entryPoints: this.onSlice(entryPointsView),
    deopts: this.onSlice(deoptsView),
    waits: (selection, query) =>
      waitsView(this.slice(inWaits(this.index.profile, selection)), query),
    blocks: (selection, query) =>
      blocksView(this.slice(inWholeTime(this.index.profile, selection)), selection, query),
    scriptHeat: this.onSlice(scriptHeatView),
    lineDetails: (selection, query) =>
      lineDetailsView(this.slice(selection), this.slicesPerMetric(selection), query),
    checkFilter: (_, { text, cursor }) => checkFilter(this.index, text, cursor),
  };

  constructor(profile: Profile) {
    this.index = new ProfileIndex(withWaitCosts(profile));
    this.slices = new RecentResults(this.index.keptSelections);
  }

  view<Name extends ViewName>(
    name: Name,
    selection: Selection,
    query: ViewQuery<Name>,
  ): ViewAnswer<Name> {
    return this.answerers[name](selection, query);
  }

  slice(selection: Selection): Slice {
    const { threads, region, fromMs, toMs, filter = '', versions } = selection;
    const metric = selection.metric ?? allMetrics(this.index.profile)[0].name;
    return this.slices.get(
      [threads, region, fromMs, toMs, filter, metric, versions],
      () => new Slice(this.index, selection),
    );
  }

  private slicesPerMetric(selection: Selection): Slice[] {
    const selected = this.slice(selection);
    const { metrics } = selected.measured.measurement;
    // A time range or a region selects the same samples only within one measurement.
    const isWholeRun = !hasTimeRange(selection) && selection.region === undefined;
    // A filter in milliseconds has no meaning for a count, so the other metrics go without it.
    return (isWholeRun ? allMetrics(this.index.profile) : metrics).map((metric) =>
      metric === selected.metric
        ? selected
        : this.slice({ ...selection, threads: selected.threads, filter: '', metric: metric.name }),
    );
  }

  private onSlice<Query, Answer>(
    view: (slice: Slice, query: Query) => Answer,
  ): (selection: Selection, query: Query) => Answer {
    return (selection, query) => view(this.slice(selection), query);
  }

  private onTree<Query extends { entryPoints?: boolean }, Answer>(
    view: (slice: Slice, query: Query) => Answer,
  ): (selection: Selection, query: Query) => Answer {
    return (selection, query) => {
      const views: ProfileViews = query.entryPoints ? this.withEntryPoints() : this;
      return view(views.slice(selection), query);
    };
  }
}
