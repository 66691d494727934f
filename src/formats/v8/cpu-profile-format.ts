import type { Protocol } from 'devtools-protocol';
import { basename } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Format } from '../format';
import { addV8Profile } from './add-v8-profile';
import { importedScripts } from './imported-scripts';
import { fromInspectorProfile } from './v8-profile';

export const cpuProfileFormat: Format = {
  name: '.cpuprofile',
  recognises: (head) => /^\s*\{/.test(new TextDecoder().decode(head)),
  async read({ path, chunks }, builder) {
    const profile = fromInspectorProfile((await json(chunks)) as Protocol.Profiler.Profile);
    const urls = profile.callFrames.map(({ url }) => url);
    const { samples } = builder.addThread({ name: basename(path) });
    const options = { scriptOf: importedScripts(builder, urls), shareStacks: false };
    const time = addV8Profile(profile, builder, samples, options);
    builder.declareKnowledge({ positions: 'line-totals', time });
  },
};
