import type { Protocol } from 'devtools-protocol';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { SampleList } from '../../model/sample-list';
import { addV8Profile } from './add-v8-profile';
import type { ScriptLookup } from './call-frame';
import { fromInspectorProfile } from './v8-profile';

/**
 * Adds what `Profiler.stop` returned to `list`. Call it for each chunk of a recording, in order:
 * the chunks share their stacks.
 */
export function addCpuProfile(
  chunk: Protocol.Profiler.Profile,
  builder: ProfileBuilder,
  list: SampleList,
  scriptOf: ScriptLookup,
): void {
  if (chunk.samples?.length) {
    addV8Profile(fromInspectorProfile(chunk), builder, list, { scriptOf, shareStacks: true });
  }
}
