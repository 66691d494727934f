import { InputError } from '../model/input-error';
import { NONE, type FunctionIndex, type StackIndex } from '../model/profile';
import { functionRow } from './functions';
import { requireStacks, type Slice } from './slice';
import { page } from './tables';
import type { Basis, CallRow, Calls, Page, ViewQuery } from './view-types';

type StackTest = (stack: StackIndex) => boolean;

/** A sample counts once for each function on the far side of a call, however often it recurs. */
function callRows(slice: Slice, farSide: (stack: StackIndex) => FunctionIndex): CallRow[] {
  const { total } = slice.sumBy({ size: slice.profile.functions.length, groupOf: farSide });
  const rows: CallRow[] = [];
  for (let func = 0; func < total.length; func++) {
    if (total.has(func)) {
      rows.push({ ...slice.index.functionRef(func), total: slice.figure(total.amount(func)) });
    }
  }
  return rows.sort((a, b) => b.total.value - a.total.value);
}

export function callersOf(slice: Slice, isCallee: StackTest): CallRow[] {
  const { parent } = slice.profile.stacks;
  return callRows(slice, (stack) =>
    parent[stack] !== NONE && isCallee(stack) ? slice.index.functionOf(parent[stack]) : NONE,
  );
}

export function calleesOf(slice: Slice, isCaller: StackTest): CallRow[] {
  const { parent } = slice.profile.stacks;
  return callRows(slice, (stack) =>
    parent[stack] !== NONE && isCaller(parent[stack]) ? slice.index.functionOf(stack) : NONE,
  );
}

function callsBasis(slice: Slice, note: string | false = false): Basis {
  return slice.basis(
    slice.filtersRows && 'Callers and callees are listed whether or not they match the filter.',
    note,
  );
}

export function callsView(slice: Slice, { functionId }: ViewQuery<'calls'>): Calls {
  const isFunction: StackTest = (stack) => slice.index.functionOf(stack) === functionId;
  return {
    basis: callsBasis(slice, !slice.profile.knows.stacks && 'This profile has no call stacks.'),
    function: functionRow(slice, slice.allFunctions(), functionId),
    callers: callersOf(slice, isFunction),
    callees: calleesOf(slice, isFunction),
  };
}

export function callsByNameView(slice: Slice, query: ViewQuery<'callsByName'>): Page<CallRow> {
  requireStacks(slice, query.side);
  const functions = new Set(functionsNamed(slice, query.name));
  const isFunction: StackTest = (stack) => functions.has(slice.index.functionOf(stack));
  const rows = (query.side === 'callers' ? callersOf : calleesOf)(slice, isFunction);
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
