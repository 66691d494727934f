import { NONE, type FunctionIndex } from '../model/profile';
import type { ProfileIndex } from './profile-index';
import type { Slice } from './slice';
import type { SelfAndTotal } from './sums';
import { page, sortedGroups } from './tables';
import type { Category, GroupRow, Page, ViewQuery } from './view-types';

type Group = Pick<GroupRow, 'name' | 'script' | 'category'>;

const CATEGORY_NAMES: Record<Category, string> = {
  own: 'own code',
  dependency: 'dependencies',
  node: 'Node',
  gc: 'garbage collection',
  other: 'other',
};

function groupOfFunction(index: ProfileIndex, func: FunctionIndex, by: 'file' | 'package'): Group {
  const script = index.profile.functions.script[func];
  const { category, package: packageName } = index.origin(func);
  if (by === 'file' && script !== NONE) {
    return { name: index.fileOf(script), script, category };
  }
  const name = by === 'file' && category === 'node' ? 'native code' : CATEGORY_NAMES[category];
  return { name: packageName ?? `(${name})`, script: null, category };
}

/** The functions that the filter accepts, added up by their file or package. */
function sumGroups(slice: Slice, by: 'file' | 'package'): { groups: Group[]; sums: SelfAndTotal } {
  const { index } = slice;
  const { total } = slice.matchingFunctions();
  const groups: Group[] = [];
  const groupsByName = new Map<string, number>();
  const ofStack = index.groupStacks((func) => {
    if (!total.has(func)) {
      return NONE;
    }
    const group = groupOfFunction(index, func, by);
    const number = groupsByName.get(group.name) ?? groups.push(group) - 1;
    groupsByName.set(group.name, number);
    return number;
  });
  return { groups, sums: slice.sumBy({ size: groups.length, ofStack }) };
}

export function groupsView(slice: Slice, query: ViewQuery<'groups'>): Page<GroupRow> {
  const { groups, sums } = sumGroups(slice, query.by);
  const nameOf = (group: number): string => groups[group].name;
  const sorted = sortedGroups({ sums, nameOf, fileOf: nameOf, lineOf: () => 0 }, query);
  return page(slice.basis(), sorted, query, (group) => ({
    ...groups[group],
    self: slice.figure(sums.self.amount(group)),
    total: slice.profile.knows.stacks ? slice.figure(sums.total.amount(group)) : null,
  }));
}
