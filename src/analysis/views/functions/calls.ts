import { InputError } from '../../../model/input-error';
import { NONE, type FunctionIndex } from '../../../model/profile';
import { functionRow, functionsView } from './functions';
import { requireStacks, type Slice } from '../../slice/slice';
import { page } from '../paging';
import type { Basis, CallRow, Calls, Page, ViewQuery } from '../../view-types';

/**
 * `farSideOfStack` gives the caller or the callee that each stack counts for. A sample counts once
 * for each: in `a → b → a → b`, `a` gets the sample one time as the caller of `b`.
 */
function callRows(slice: Slice, farSideOfStack: Int32Array): CallRow[] {
  const total = slice.totalsBy({ size: slice.profile.functions.length, ofStack: farSideOfStack });
  const rows: CallRow[] = [];
  for (let func = 0; func < total.length; func++) {
    if (total.has(func)) {
      rows.push({ ...slice.index.functionRef(func), total: slice.figure(total.amount(func)) });
    }
  }
  return rows.sort((a, b) => b.total.value - a.total.value);
}

/** The callers of the stacks that `groupOfStack` puts in `group`, such as a function or a line. */
export function callersOf(slice: Slice, groupOfStack: Int32Array, group: number): CallRow[] {
  const { length, parent } = slice.profile.stacks;
  const functionOf = slice.index.byFunction.ofStack;
  const callers = new Int32Array(length).fill(NONE);
  for (let stack = 0; stack < length; stack++) {
    if (groupOfStack[stack] === group && parent[stack] !== NONE) {
      callers[stack] = functionOf[parent[stack]];
    }
  }
  return callRows(slice, callers);
}

export function calleesOf(slice: Slice, groupOfStack: Int32Array, group: number): CallRow[] {
  const { length, parent } = slice.profile.stacks;
  const functionOf = slice.index.byFunction.ofStack;
  const callees = new Int32Array(length).fill(NONE);
  for (let stack = 0; stack < length; stack++) {
    if (parent[stack] !== NONE && groupOfStack[parent[stack]] === group) {
      callees[stack] = functionOf[stack];
    }
  }
  return callRows(slice, callees);
}

function callsBasis(slice: Slice, note: string | false = false): Basis {
  return slice.basis(
    slice.filtersRows && 'Callers and callees are listed whether or not they match the filter.',
    note,
  );
}

export function callsView(slice: Slice, query: ViewQuery<'calls'>): Calls | null {
  const functionId =
    query.functionId ?? functionsView(slice, { limit: 1, sortBy: 'cost' }).rows.at(0)?.functionId;
  if (functionId === undefined) {
    return null;
  }
  const { ofStack } = slice.index.byFunction;
  return {
    basis: callsBasis(slice, !slice.knows.stacks && 'This profile has no call stacks.'),
    function: functionRow(slice, slice.allFunctions(), functionId),
    callers: callersOf(slice, ofStack, functionId),
    callees: calleesOf(slice, ofStack, functionId),
  };
}

export function callsByNameView(slice: Slice, query: ViewQuery<'callsByName'>): Page<CallRow> {
  requireStacks(slice, query.side);
  const functions = new Set(functionsNamed(slice, query.name));
  const isNamed = slice.index.groupStacks((func) => Number(functions.has(func)));
  const rows = (query.side === 'callers' ? callersOf : calleesOf)(slice, isNamed, 1);
  const basis = callsBasis(
    slice,
    functions.size > 1 &&
      `${functions.size} functions are named "${query.name}"; their ${query.side} are added up.`,
  );
  return page(basis, rows, query, (row) => row);
}

function functionsNamed(slice: Slice, name: string): FunctionIndex[] {
  const { index } = slice;
  const { total } = slice.allFunctions();
  const all = Array.from({ length: total.length }, (_, func) => func);
  const exact = all.filter((func) => index.nameOf(func) === name);
  if (exact.length > 0) {
    return exact;
  }
  const similar = all
    .filter((func) => index.nameOf(func).toLowerCase().includes(name.toLowerCase()))
    .sort((a, b) => total.values[b] - total.values[a]);
  const advice =
    similar.length > 0 ? `did you mean "${index.nameOf(similar[0])}"?` : 'see its functions view.';
  throw new InputError(`No function named "${name}" was sampled in this profile; ${advice}`);
}
