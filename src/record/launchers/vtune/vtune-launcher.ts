import { format, join, parse } from 'node:path';
import { InputError } from '../../../model/input-error';
import type { Collection, Launcher, LaunchContext } from '../launcher';
import { withV8Log } from '../../logging/with-v8-log';
import { unusedPath } from '../../saving/run-names';
import { buildAddon } from './build-addon';
import { findVtune } from './find-vtune';
import { VTUNE_VARIABLE, type VtuneSettings } from './vtune-settings';
import { readResult } from './read-result';
import { findTargetNode } from './node-identity';
import { findAnalysis, VtuneCommand } from './vtune-command';

export const vtuneLauncher: Launcher = { prepare, recover };

async function prepare(context: LaunchContext): Promise<Collection> {
  const { program, options, folder, output } = context;
  const vtune = new VtuneCommand({
    analysis: findAnalysis(options.vtuneAnalysis),
    executable: findVtune(options.vtunePath, program),
    resultFolder: unusedPath(format({ ...parse(output), base: undefined, ext: '.vtune-result' })),
    folder,
    env: program.env,
  });
  const node = findTargetNode(program);
  const addon = await buildAddon(node, program.env, context);

  // Without this flag, all interpreted functions look alike on a native stack.
  const flags = ['--interpreted-frames-native-stack'];
  const settings: VtuneSettings = { addon, abi: node.abi, folder };
  const logged = withV8Log(
    program,
    { folder, flags, keepAllTiers: options.keepAllTiers ?? false },
    {
      preloads: [join(__dirname, 'vtune-preload.js')],
      variables: { [VTUNE_VARIABLE]: JSON.stringify(settings) },
    },
  );
  return {
    invocation: vtune.collecting(logged, options.intervalMicroseconds),
    wrapsProgram: true,
    flush: () => vtune.stop(),
    collect: (progress) => readResult(vtune, progress),
  };
}

/** The samples are in VTune's result, which only a collection that ended in order leaves whole. */
function recover(folder: string): never {
  throw new InputError(
    `A VTune recording cannot be recovered; record it again, and remove this one with: heatline recover "${folder}" --discard`,
  );
}
