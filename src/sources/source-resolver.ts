import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import { LocalFiles, type Workspace } from './paths/local-files';
import { resolveWithoutSources } from './resolve-without-sources';
import { sampledScripts } from './sampled-scripts';
import { ScriptLibrary, withoutText, type Origin } from './script-library';
import { ScriptTable } from './script-table';
import { SourceWarnings } from './source-warnings';

export interface ResolverOptions extends Workspace {
  /**
   * Every profile given is a later state of one recording in progress. Its maps are read from the
   * disk, as they are not captured yet, and all that was read and parsed is kept between calls.
   */
  live?: boolean;
}

/** Turns the positions that ran into those of the original files, and finds the files. */
export class SourceResolver {
  private readonly localFiles: LocalFiles;
  private liveLibrary: ScriptLibrary | undefined;

  constructor(private readonly options: ResolverOptions) {
    this.localFiles = new LocalFiles(options);
  }

  /** The result may share columns with `profile`, and two of its frames may be equal. */
  async resolve(profile: Profile, progress: Progress = {}): Promise<Profile> {
    progress.signal?.throwIfAborted();
    if (profile.knows.originalPositions) {
      return finish(this.matchAgain(profile), new SourceWarnings());
    }
    const library = this.libraryFor(profile);
    const loaded = new Map(
      [...sampledScripts(profile)].map(([index, hasLines]) => {
        const script = profile.scripts[index];
        return [index, hasLines ? library.load(script) : withoutText(script)];
      }),
    );
    const newTable = (): ScriptTable =>
      new ScriptTable(this.localFiles, library.origin === 'imported');

    if ([...loaded.values()].every(({ file, map }) => file.text === undefined && !map)) {
      const table = newTable();
      const isEachDistinct = profile.scripts.every(
        (script, index) => table.indexOf((loaded.get(index) ?? withoutText(script)).file) === index,
      );
      if (isEachDistinct) {
        return finish(resolveWithoutSources(profile, table.scripts), library.warnings);
      }
    }
    // Only now is the parser loaded.
    const { resolveWithSources } = await import('./resolve-with-sources');
    const job = { profile, loaded, library, scriptTable: newTable() };
    return finish(await resolveWithSources(job, progress), library.warnings);
  }

  private libraryFor(profile: Profile): ScriptLibrary {
    if (this.options.live) {
      return (this.liveLibrary ??= new ScriptLibrary('live', profile, this.localFiles));
    }
    const origin: Origin = profile.run.collector === undefined ? 'imported' : 'stored';
    return new ScriptLibrary(origin, profile, this.localFiles);
  }

  private matchAgain(profile: Profile): Profile {
    const scripts = profile.scripts.map((script) => {
      const { localPath, candidates } = this.localFiles.find(script.file ?? '', script.text);
      return { ...script, localPath, candidates };
    });
    return { ...profile, scripts };
  }
}

function finish(profile: Profile, warnings: SourceWarnings): Profile {
  return {
    ...profile,
    knows: { ...profile.knows, originalPositions: true },
    warnings: [...new Set([...profile.warnings, ...warnings.sentencesFor(profile)])],
    capturedFiles: new Map(),
  };
}
