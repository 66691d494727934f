import { NONE, type FunctionIndex } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import type { Slice } from '../../slice/slice';
import { hasRow, type RowSums } from '../../slice/sums';
import { page, sortedGroups } from '../paging';
import type { Category, GroupRow, Page, ViewQuery } from '../../view-types';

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
  const { category, package: packageName } = index.functionOwner(func);
  if (by === 'file' && script !== NONE) {
    // All versions of a file are one row, which leads to the newest.
    const newest = index.versions().get(script)?.siblings.at(-1);
    return { name: index.fileOf(script), script: newest ?? script, category };
  }
  const name = by === 'file' && category === 'node' ? 'native code' : CATEGORY_NAMES[category];
  return { name: packageName ?? `(${name})`, script: null, category };
}

/** The functions that the filter accepts, added up by their file or package. */
function sumGroups(slice: Slice, by: 'file' | 'package'): { groups: Group[]; sums: RowSums } {
  const { index } = slice;
  const matching = slice.matchingFunctions();
  const groups: Group[] = [];
  const groupsByName = new Map<string, number>();
  const ofStack = index.groupStacks((func) => {
    if (!hasRow(matching, func)) {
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
    cost: groups[group].category === 'own' ? slice.figure(sums.cost.amount(group)) : null,
    self: slice.figure(sums.self.amount(group)),
    total: slice.knows.stacks ? slice.figure(sums.total.amount(group)) : null,
  }));
}
