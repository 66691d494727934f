import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import { readSourceFile } from './disk';
import { LocalFiles, type Workspace } from './local-files';
import { locationOfUrl } from './locations';

export interface ResolverOptions extends Workspace {
  /** The run is still being recorded, so what it has not captured yet is read from the disk. */
  live?: boolean;
}

/** Turns the positions that ran into those of the original files, and finds the files. */
export class SourceResolver {
  private readonly localFiles: LocalFiles;

  constructor(private readonly options: ResolverOptions) {
    this.localFiles = new LocalFiles(options);
  }

  resolve(profile: Profile, progress: Progress = {}): Promise<Profile> {
    progress.signal?.throwIfAborted();
    const readsDisk = this.options.live || profile.run.collector === undefined;
    const scripts = profile.scripts.map((script) => {
      const file = script.file ?? (locationOfUrl(script.url) || '(eval)');
      const { localPath, candidates } = this.localFiles.find(file, script.text);
      const text = script.text ?? (readsDisk && localPath ? readSourceFile(localPath) : undefined);
      return { ...script, file, localPath, candidates, text };
    });
    const knows = { ...profile.knows, originalPositions: true };
    return Promise.resolve({ ...profile, scripts, knows });
  }
}
