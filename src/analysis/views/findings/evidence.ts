/** What the rules of findings share: picking out stacks, and adding up what they hold. */
import { NONE, type FunctionIndex, type StackIndex } from '../../../model/profile';
import type { ProfileIndex } from '../../indexes/profile-index';
import type { Slice } from '../../slice/slice';
import { addTo, hottestFirst, NO_AMOUNT, plus, type Amount } from '../../slice/sums';
import type { Finding, FunctionRef } from '../../view-types';

/** Less of the run than this is not worth the reader's attention. */
export const NOTABLE_SHARE = 0.05;

/** Samples of one stack that count for a finding, and the function that makes them count. */
export interface Exhibit extends Amount {
  stack: StackIndex;
  subject: FunctionIndex;
}

/** For each stack, the function that makes it count for a finding, or a negative number. */
export type Subjects = Int32Array;

export function functionsWhere(
  index: ProfileIndex,
  test: (func: FunctionRef) => boolean,
): boolean[] {
  return Array.from({ length: index.byFunction.size }, (_, func) => test(index.factsOf(func)));
}

/** `decide` sees a stack's innermost function, and what it has decided for the stack's caller. */
export function findSubjects(
  index: ProfileIndex,
  decide: (func: FunctionIndex, ofCaller: number) => number,
): Subjects {
  const { length, parent } = index.profile.stacks;
  const subjects = new Int32Array(length);
  for (let stack = 0; stack < length; stack++) {
    const ofCaller = parent[stack] === NONE ? NONE : subjects[parent[stack]];
    subjects[stack] = decide(index.functionOf(stack), ofCaller);
  }
  return subjects;
}

export function exhibitsOf({ stacks }: Slice, subjects: Subjects): Exhibit[] {
  const exhibits: Exhibit[] = [];
  subjects.forEach((subject, stack) => {
    if (subject >= 0 && stacks.has(stack)) {
      exhibits.push({ stack, subject, ...stacks.amount(stack) });
    }
  });
  return exhibits;
}

/** The exhibits added up by some key, the largest sum first. */
export function rankBy<Key>(
  exhibits: Exhibit[],
  keyOf: (exhibit: Exhibit) => Key,
): (Amount & { key: Key })[] {
  const amounts = new Map<Key, Amount>();
  exhibits.forEach((exhibit) => addTo(amounts, keyOf(exhibit), exhibit));
  return [...amounts].map(([key, amount]) => ({ key, ...amount })).sort(hottestFirst);
}

export function evidenceOf(slice: Slice, exhibits: Exhibit[]): Pick<Finding, 'figure' | 'from'> {
  const { index } = slice;
  const lines = index.lines();
  const charges = index.charges();
  const lineOf = ({ stack }: Exhibit): number =>
    charges[stack] === NONE ? NONE : lines.ofStack[charges[stack]];
  const payer = rankBy(exhibits, lineOf).find(
    ({ key }) => key !== NONE && slice.showsScript(lines.script[key]),
  );
  return {
    figure: slice.figure(exhibits.reduce(plus, NO_AMOUNT)),
    from: payer
      ? {
          ...index.place(lines.script[payer.key], lines.line[payer.key]),
          endLine: lines.endLine[payer.key],
          figure: slice.figure(payer),
        }
      : null,
  };
}
