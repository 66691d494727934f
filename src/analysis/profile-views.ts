import type { Profile } from '../model/profile';
import { callsByNameView, callsView } from './calls';
import { deoptsView } from './deopts';
import { functionDetailsView, lineDetailsView } from './details';
import { entryPointsView, withEntryPointFrames } from './entry-points';
import { checkFilter } from './filter/check-filter';
import { functionsView } from './functions';
import { groupsView } from './groups';
import { lazy, RecentResults } from './lazy';
import { linesView } from './lines';
import { ProfileIndex } from './profile-index';
import { scriptHeatView } from './script-heat';
import { Slice } from './slice';
import { statesView, threadsView } from './states';
import { cautionsView, overviewOf, summaryView } from './summary';
import { timelineView } from './timeline';
import { flameView } from './trees/flame';
import { hotPathView, treeView } from './trees/tree-rows';
import type { Selection, ViewAnswer, ViewName, ViewQuery } from './view-types';

type Answerers = {
  [Name in ViewName]: (selection: Selection, query: ViewQuery<Name>) => ViewAnswer<Name>;
};

/** Answers any view of one profile, and keeps what the last few selections worked out. */
export class ProfileViews {
  readonly index: ProfileIndex;
  private readonly slices = new RecentResults<Slice>(4);
  private readonly withEntryPoints = lazy(
    () => new ProfileViews(withEntryPointFrames(this.index.profile)),
  );

  private readonly answerers: Answerers = {
    overview: () => overviewOf(this.index),
    summary: this.onSlice(summaryView),
    cautions: this.onSlice(cautionsView),
    timeline: (selection, query) =>
      timelineView(this.slice({ ...selection, fromMs: undefined, toMs: undefined }), query),
    functions: this.onSlice(functionsView),
    lines: this.onSlice(linesView),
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
    scriptHeat: this.onSlice(scriptHeatView),
    lineDetails: (selection, query) =>
      lineDetailsView(this.slice(selection), this.slicesPerMetric(selection), query),
    checkFilter: (_, { text, cursor }) => checkFilter(this.index, text, cursor),
  };

  constructor(profile: Profile) {
    this.index = new ProfileIndex(profile);
  }

  view<Name extends ViewName>(
    name: Name,
    selection: Selection,
    query: ViewQuery<Name>,
  ): ViewAnswer<Name> {
    return this.answerers[name](selection, query);
  }

  slice(selection: Selection): Slice {
    const { threads, region, fromMs, toMs, filter = '' } = selection;
    const metric = selection.metric ?? this.index.profile.metrics[0].name;
    return this.slices.get(
      [threads, region, fromMs, toMs, filter, metric],
      () => new Slice(this.index, selection),
    );
  }

  private slicesPerMetric(selection: Selection): Slice[] {
    const selected = this.slice(selection);
    // A filter in milliseconds has no meaning for a count, so the other metrics go without it.
    return this.index.profile.metrics.map((metric) =>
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
