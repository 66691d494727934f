import { FunctionKind, NONE, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { SampleList } from '../../../model/sample-list';
import { isWaitsPreloadUrl } from '../preload-files';

/** The hooks run inside the program's `await`s. Their time samples must not be charged to those. */
export class HookTime {
  /** By stack, as far as the stacks have been looked at. */
  private readonly isInHooks: boolean[] = [];
  private readonly rowsDone = new WeakMap<SampleList, number>();

  constructor(private readonly builder: ProfileBuilder) {}

  setApart(samples: SampleList): void {
    this.markNewStacks();
    let apart: StackIndex | undefined;
    for (let row = this.rowsDone.get(samples) ?? 0; row < samples.length; row++) {
      if (this.isInHooks[samples.stack.get(row)]) {
        samples.stack.set(row, (apart ??= this.addOwnStack()));
        if (row < samples.entryPoint.length) {
          samples.entryPoint.set(row, NONE);
        }
      }
    }
    this.rowsDone.set(samples, samples.length);
  }

  private markNewStacks(): void {
    const { stacks, frames, functions, scripts } = this.builder;
    const isPreload = scripts.map(({ url }) => isWaitsPreloadUrl(url));
    for (let stack = this.isInHooks.length; stack < stacks.frame.length; stack++) {
      const script = functions.script.get(frames.function.get(stacks.frame.get(stack)));
      const parent = stacks.parent.get(stack);
      const isOwn = script !== NONE && isPreload[script];
      // The program's `exit` listeners run under the preload too, and stay the program's.
      const isNodes = script === NONE || scripts[script].url.startsWith('node:');
      this.isInHooks.push(isOwn || (isNodes && parent !== NONE && this.isInHooks[parent]));
    }
  }

  private addOwnStack(): StackIndex {
    const { functions, frames, stacks } = this.builder;
    const func = functions.add({ name: '(measuring waits)', kind: FunctionKind.Program });
    return stacks.add(frames.add(func));
  }
}
