import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import { ProfileBuilder } from '../model/profile-builder';
import type { Progress } from '../model/progress';
import { openContent } from './file-input';
import type { Format } from './format';
import { isRunFile, readRun } from './run-file/read-run';
import { v8LogFormat } from './v8-log/v8-log-format';
import { cpuProfileFormat } from './v8/cpu-profile-format';
import { vtuneFormat } from './vtune/vtune-format';

const FORMATS: Format[] = [cpuProfileFormat, v8LogFormat, vtuneFormat];

export async function readProfile(paths: string[], progress: Progress = {}): Promise<Profile> {
  const builder = new ProfileBuilder();
  for (const path of paths) {
    const { head, chunks } = await openContent(path, progress);
    if (isRunFile(head)) {
      return readRun(chunks);
    }
    const format = FORMATS.find((candidate) => candidate.recognises(head));
    if (!format) {
      throw new InputError(`${path} is not a profile that Heatline can read.`);
    }
    await format.read({ ...progress, path, chunks }, builder);
  }
  return builder.build();
}
