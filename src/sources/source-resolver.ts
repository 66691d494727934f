import type { Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import { LocalFiles, type Workspace } from './paths/local-files';
import { resolveWithoutSources } from './resolve/resolve-without-sources';
import { sampledScripts } from './capture/sampled-scripts';
import { TextCache, withoutText, type TextSupply } from './texts/text-cache';
import { ShownScripts } from './resolve/shown-scripts';
import { SourceWarnings } from './source-warnings';
import { asItRan } from './capture/superseded';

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
  private liveTexts: TextCache | undefined;

  constructor(private readonly options: ResolverOptions) {
    this.localFiles = new LocalFiles(options);
  }

  /** The result may share columns with `profile`, and two of its frames may be equal. */
  async resolve(profile: Profile, progress: Progress = {}): Promise<Profile> {
    progress.signal?.throwIfAborted();
    if (profile.hasOriginalPositions) {
      return finish(this.matchAgain(profile), new SourceWarnings());
    }
    const texts = this.textsFor(profile);
    const loaded = new Map(
      [...sampledScripts(profile)].map(([index, hasLines]) => {
        const script = profile.scripts[index];
        const found = hasLines ? texts.load(script) : withoutText(script);
        return [index, script.isSuperseded ? asItRan(found) : found];
      }),
    );
    const newTable = (): ShownScripts =>
      new ShownScripts(this.localFiles, texts.supply === 'imported');

    if ([...loaded.values()].every(({ file, map }) => file.text === undefined && !map)) {
      const table = newTable();
      const isEachDistinct = profile.scripts.every(
        (script, index) => table.indexOf((loaded.get(index) ?? withoutText(script)).file) === index,
      );
      if (isEachDistinct) {
        return finish(resolveWithoutSources(profile, table.scripts), texts.warnings);
      }
    }
    // Imported here, so that a profile without sources does not wait for the parser to load.
    const { resolveWithSources } = await import('./resolve/resolve-with-sources');
    const job = { profile, loaded, texts, shownScripts: newTable() };
    return finish(await resolveWithSources(job, progress), texts.warnings);
  }

  private textsFor(profile: Profile): TextCache {
    if (this.options.live) {
      return (this.liveTexts ??= new TextCache('live', profile, this.localFiles));
    }
    const supply: TextSupply = profile.run.origin === 'imported' ? 'imported' : 'stored';
    return new TextCache(supply, profile, this.localFiles);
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
    hasOriginalPositions: true,
    warnings: [...new Set([...profile.warnings, ...warnings.sentencesFor(profile)])],
    capturedFiles: new Map(),
  };
}
