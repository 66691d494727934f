import type { Script, ScriptIndex } from '../../model/profile';
import type { LocalFiles } from '../paths/local-files';
import { segmentsOf } from '../paths/locations';
import type { SourceFile } from '../texts/source-file';

/** Marks a compiler's output that has its source's path, as in `a.ts (generated)`. */
export const GENERATED_MARK = ' (generated)';

/** The scripts of a resolved profile: one for each version of each file that has samples. */
export class ShownScripts {
  readonly scripts: Script[] = [];
  private readonly indexes = new Map<SourceFile, ScriptIndex>();
  /** By name, then by text. */
  private readonly versions = new Map<string, Map<unknown, ScriptIndex>>();

  constructor(
    private readonly localFiles: LocalFiles,
    /** A stored run keeps its recorded paths, so that it reads the same on every machine. */
    private readonly showsLocalPaths: boolean,
  ) {}

  indexOf(source: SourceFile): ScriptIndex {
    const index = this.indexes.get(source) ?? this.add(source);
    this.indexes.set(source, index);
    return index;
  }

  private add(source: SourceFile): ScriptIndex {
    const { location, text, isGenerated, isNamesake } = source;
    const { localPath, candidates } =
      isGenerated || isNamesake ? {} : this.localFiles.find(location, text);
    const name = (this.showsLocalPaths ? localPath : undefined) ?? nameOf(source);
    const versions = this.versions.get(name) ?? new Map<unknown, ScriptIndex>();
    this.versions.set(name, versions);

    // Nothing shows that two pieces of code without name or text are the same.
    const version = text ?? (location === '' ? source : undefined);
    const known = versions.get(version);
    if (known !== undefined) {
      return known;
    }
    const needsNumber = versions.size > 0 && (isGenerated || segmentsOf(location).length === 0);
    const file = needsNumber ? `${name} #${versions.size + 1}` : name;
    versions.set(version, this.scripts.length);
    return (
      this.scripts.push({ url: source.url ?? location, text, file, localPath, candidates }) - 1
    );
  }
}

function nameOf({ location, isGenerated }: SourceFile): string {
  if (location === '') {
    return '(eval)';
  }
  if (location.startsWith('data:')) {
    return '(data URL)';
  }
  return isGenerated ? location + GENERATED_MARK : location;
}
