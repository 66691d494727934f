import { PAUSE_NAME } from '../model/pauses';
import { FunctionKind, NONE, type StackIndex } from '../model/profile';
import type { ProfileBuilder } from '../model/profile-builder';

/** The functions that stand for time which belongs to no known code. */
const PLACEHOLDERS = {
  '(idle)': FunctionKind.Idle,
  [PAUSE_NAME]: FunctionKind.Idle,
  '(garbage collector)': FunctionKind.GarbageCollector,
  '(program)': FunctionKind.Program,
  '(profiler)': FunctionKind.Program,
  '(unknown)': FunctionKind.Program,
};

export type PlaceholderKind = keyof typeof PLACEHOLDERS;

/** A stack of that one frame. */
export function addPlaceholder(builder: ProfileBuilder, name: PlaceholderKind): StackIndex {
  const func = builder.functions.add({ name, kind: PLACEHOLDERS[name] });
  return builder.stacks.add(builder.frames.add(func), NONE);
}
