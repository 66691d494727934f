import type { Profile, Script } from '../../model/profile';
import { loadTextWithMap, type TextWithMap } from './text-with-map';
import type { MapContext } from '../maps/source-map';
import { readSourceFile } from '../paths/disk';
import type { LocalFiles } from '../paths/local-files';
import { isDependency, locationOfUrl, segmentsOf } from '../paths/locations';
import type { Outlines } from './source-file';
import { SourceWarnings } from '../source-warnings';

/**
 * Where a profile's files come from:
 * - `stored`: the run holds all that may be used, since the disk has moved on.
 * - `live`: the disk, at the recorded paths.
 * - `imported`: the disk, wherever the files are found.
 */
export type TextSupply = 'stored' | 'live' | 'imported';

/** The texts and maps of one run. A live run keeps its cache, so each is read and parsed once. */
export class TextCache {
  readonly warnings = new SourceWarnings(() => [...(this.outlines?.tooLarge ?? [])]);
  /** Made when there first is a text to parse. */
  outlines: Outlines | undefined;
  /** By URL, then by text. */
  private readonly loaded = new Map<string, Map<string | undefined, TextWithMap>>();
  private readonly context: MapContext;

  constructor(
    readonly supply: TextSupply,
    { capturedFiles, run }: Profile,
    private readonly localFiles: LocalFiles,
  ) {
    this.context = {
      read: (location) => capturedFiles.get(location) ?? this.readFromDisk(location),
      cwd: run.cwd,
      relocate: (location) =>
        (supply === 'imported' && !capturedFiles.has(location)
          ? localFiles.find(location).localPath
          : undefined) ?? location,
      onProblem: (problem, location) => {
        // Packages often name maps that they do not ship, and the user can do nothing about it.
        if (!isDependency(location) && segmentsOf(location).length > 0) {
          this.warnings.add(problem, location);
        }
      },
    };
  }

  load(script: Script): TextWithMap {
    if (script.url === '' && script.text === undefined) {
      return withoutText(script);
    }
    const versions = this.loaded.get(script.url) ?? new Map<string | undefined, TextWithMap>();
    const loaded = versions.get(script.text) ?? loadTextWithMap(script, this.context);
    this.loaded.set(script.url, versions.set(script.text, loaded));
    return loaded;
  }

  /** A file that no script of the profile stands for, at exactly this path. */
  loadFromDisk(location: string): TextWithMap | undefined {
    const exists = this.supply !== 'stored' && this.localFiles.findExactly(location) !== undefined;
    return exists ? this.load({ url: location }) : undefined;
  }

  /** Whether the script's text was read from a file that has only its name in common with it. */
  isDoubtful(script: Script): boolean {
    const isRead = this.supply === 'imported' && script.text === undefined;
    return isRead && this.localFiles.find(locationOfUrl(script.url)).doubtful === true;
  }

  private readFromDisk(location: string): string | undefined {
    const path = this.supply === 'stored' ? undefined : this.localFiles.findExactly(location);
    return path === undefined ? undefined : readSourceFile(path);
  }
}

export function withoutText({ url }: Script): TextWithMap {
  return { file: { url, location: locationOfUrl(url) }, wasWrapped: false };
}
