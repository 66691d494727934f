import { NONE, type FunctionIndex, type LineGap, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { callKey, type Place, type SamplerTick } from '../../v8-log/allocations/sampler-ticks';
import type { SeenPlaces } from '../../v8-log/allocations/seen-places';
import { Split } from './split';

/** Nothing is dealt by fewer. This many all miss one of two equal lines once in 500 times. */
export const FEWEST_TICKS = 10;

/** Gives the same stack of physical functions, with the reason why its frames have no line. */
export function stacksWithoutLines(
  builder: ProfileBuilder,
  lineGap: LineGap,
): (physical: StackIndex) => StackIndex {
  return (physical) =>
    functionsOf(builder, physical).reduce(
      (parent, func) => builder.stacks.add(frameWithoutLine(builder, func, lineGap), parent),
      NONE,
    );
}

/** Outermost first. */
function functionsOf({ stacks, frames }: ProfileBuilder, stack: StackIndex): FunctionIndex[] {
  const functions = [];
  for (let row = stack; row !== NONE; row = stacks.parent.get(row)) {
    functions.push(frames.function.get(stacks.frame.get(row)));
  }
  return functions.reverse();
}

/** What has no source, such as `(program)`, lacks no line. */
function frameWithoutLine(builder: ProfileBuilder, func: FunctionIndex, lineGap: LineGap): number {
  return builder.frames.add(func, builder.functions.script.get(func) === NONE ? {} : { lineGap });
}

/**
 * Finds lines for a stack with too few ticks of its own, one function at a time. Most stacks of a real
 * program are such, each with few bytes. A function gets:
 * - the one line from which it was ever seen to make that call, or to allocate;
 * - else the lines on which it was seen in all such rare stacks together, if that makes enough ticks.
 *   Hot stacks are left out of this, since they say nothing about the others;
 * - else no line.
 */
export class StackComposer {
  private readonly ofRareStacks = new Map<string, Split<Place>>();

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly seen: SeenPlaces,
  ) {}

  addRareTick({ places }: SamplerTick, bytes: number): void {
    places.forEach((place, depth) => {
      const key = callKey(place.func, places.at(depth + 1)?.func ?? NONE);
      const split = this.ofRareStacks.get(key) ?? new Split<Place>();
      this.ofRareStacks.set(key, split);
      split.add(place, bytes);
    });
  }

  /** For one sample. Several calls for the same stack may give different lines. */
  compose(physical: StackIndex, lineGap: LineGap): StackIndex {
    const placeOf = (key: string): Place | undefined => {
      const rare = this.ofRareStacks.get(key);
      const only = this.seen.onlyPlace(key, FEWEST_TICKS);
      return only ?? (rare && rare.votes >= FEWEST_TICKS ? rare.deal(1)[0][0] : undefined);
    };
    return this.build(physical, lineGap, placeOf);
  }

  /** For bytes that ticks do not stand for. Only calls that have a single line get one. */
  composeCallers(physical: StackIndex, lineGap: LineGap): StackIndex {
    return this.build(physical, lineGap, (key, isInnermost) =>
      isInnermost ? undefined : this.seen.onlyPlace(key, FEWEST_TICKS),
    );
  }

  private build(
    physical: StackIndex,
    lineGap: LineGap,
    placeOf: (key: string, isInnermost: boolean) => Place | undefined,
  ): StackIndex {
    const { builder } = this;
    const functions = functionsOf(builder, physical);
    const frames = functions.flatMap((func, depth) => {
      const callee = functions.at(depth + 1) ?? NONE;
      const place = placeOf(callKey(func, callee), callee === NONE);
      return place?.frames ?? frameWithoutLine(builder, func, lineGap);
    });
    return frames.reduce((parent, frame) => builder.stacks.add(frame, parent), NONE);
  }
}
