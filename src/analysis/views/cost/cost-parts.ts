/** Where the cost of each line went. */
import { NONE } from '../../../model/profile';
import { namedFigures } from '../functions/functions';
import { perProfile, perSamples, type Slice } from '../../slice/slice';
import { addTo, type Amount } from '../../slice/sums';
import type { FunctionRef, NamedFigure } from '../../view-types';

interface Destination {
  name: string;
  isPackage: boolean;
}

/**
 * Where the cost of each stack outside own code went. In `validate:4 → zod → lodash` it is zod, the
 * first package after the paying line, since that is the one the line chose. With no package on the
 * way, it is whatever the line called.
 */
export const destinations = perProfile(({ index, profile }): (Destination | undefined)[] => {
  const { length, parent } = profile.stacks;
  const charges = index.charges();
  const found = new Array<Destination | undefined>(length);
  for (let stack = 0; stack < length; stack++) {
    if (charges[stack] === NONE || charges[stack] === stack) {
      continue;
    }
    const hasSamePayer = parent[stack] !== NONE && charges[parent[stack]] === charges[stack];
    const ofCaller = hasSamePayer ? found[parent[stack]] : undefined;
    const func = index.factsOf(index.functionOf(stack));
    const isSettled = ofCaller !== undefined && (ofCaller.isPackage || func.package === null);
    found[stack] = isSettled ? ofCaller : destinationOf(func);
  }
  return found;
});

function destinationOf({ name, file, category, package: packageName }: FunctionRef): Destination {
  const other = file !== null && category === 'node' ? 'Node' : (file ?? name);
  return { name: packageName ?? other, isPackage: packageName !== null };
}

const partsByLine = perSamples((slice): Map<number, Map<string, Amount>> => {
  const { ofStack, line: first, endLine } = slice.index.lines();
  const ofStacks = destinations(slice);
  const byLine = new Map<number, Map<string, Amount>>();
  slice.index.charges().forEach((payer, stack) => {
    const line = payer === NONE ? NONE : ofStack[payer];
    if (line !== NONE && slice.stacks.has(stack)) {
      const itself = endLine[line] > first[line] ? 'this statement' : 'this line';
      const parts = byLine.get(line) ?? new Map<string, Amount>();
      addTo(parts, ofStacks[stack]?.name ?? itself, slice.stacks.amount(stack));
      byLine.set(line, parts);
    }
  });
  return byLine;
});

/** `line` is a row of the table of lines. */
export function costParts(slice: Slice, line: number): NamedFigure[] {
  return namedFigures(slice, partsByLine(slice).get(line) ?? []);
}
