/** Follows the static imports of ES modules on the disk, in the order in which Node runs them. */
import { create } from 'enhanced-resolve';
import { init, parse } from 'es-module-lexer';
import { dirname, isAbsolute } from 'node:path';
import { isDependency, locationOfUrl } from '../paths/locations';

/** An `import` in an own module. */
export interface ImportSite {
  importer: string;
  /** Of the statement, in the importer's text. */
  offset: number;
}

interface Import {
  path: string;
  site: ImportSite;
  isDynamic: boolean;
}

type TextAt = (path: string) => string | undefined;

/** Far above any real program. What lies beyond is not tied to an import. */
const MOST_MODULES = 50_000;

export class ModuleGraph {
  private readonly imports = new Map<string, Import[]>();
  /** As Node resolves, and as tsx does where Node would not. */
  private readonly resolver = create.sync({
    conditionNames: ['node', 'import', 'module-sync'],
    extensions: ['.js', '.ts', '.tsx', '.jsx', '.json'],
    extensionAlias: { '.js': ['.js', '.ts', '.tsx'], '.mjs': ['.mjs', '.mts'] },
  });

  static async create(textOf: TextAt): Promise<ModuleGraph> {
    await init();
    return new ModuleGraph(textOf);
  }

  private constructor(private readonly textOf: TextAt) {}

  resolve(specifier: string, folder: string): string | undefined {
    try {
      const path = this.resolver(
        folder,
        specifier.startsWith('file:') ? locationOfUrl(specifier) : specifier,
      );
      return path && isAbsolute(path) ? path : undefined;
    } catch {
      return undefined; // One of Node's own modules, or a name that only a loader knows.
    }
  }

  /**
   * For each module that `roots` bring in, the innermost own import through which it came first.
   * A module that two `import()` calls can bring in is left out, as either may have run first.
   */
  firstImports(
    roots: string[],
    isDone: (found: ReadonlyMap<string, unknown>) => boolean,
  ): Map<string, ImportSite | undefined> {
    const found = new Map<string, ImportSite | undefined>();
    const dynamic: Import[] = [];
    for (const path of roots) {
      this.walk({ path }, found, (later) => dynamic.push(later));
    }
    const atStart = new Set(found.keys());
    const followed = new Set<string>();
    for (const root of isDone(found) ? [] : dynamic) {
      const key = `${root.site.offset}:${root.site.importer}`;
      if (followed.has(key)) {
        continue;
      }
      followed.add(key);
      const reached = new Map<string, ImportSite | undefined>();
      this.walk(root, reached, (later) => dynamic.push(later), atStart);
      for (const [path, site] of reached) {
        found.set(path, !found.has(path) || found.get(path) === site ? site : undefined);
      }
    }
    return found;
  }

  private walk(
    root: { path: string; site?: ImportSite },
    found: Map<string, ImportSite | undefined>,
    onDynamic: (later: Import) => void,
    loaded: ReadonlySet<string> = new Set(),
  ): void {
    const pending = [root];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { path, site } = next;
      if (found.has(path) || loaded.has(path)) {
        continue;
      }
      found.set(path, site);
      const isOwn = !isDependency(path);
      for (const imported of this.importsOf(path).toReversed()) {
        if (!imported.isDynamic) {
          pending.push({ path: imported.path, site: isOwn ? imported.site : site });
        } else if (isOwn) {
          onDynamic(imported);
        }
      }
    }
  }

  private importsOf(importer: string): Import[] {
    const known = this.imports.get(importer);
    if (known || this.imports.size >= MOST_MODULES) {
      return known ?? [];
    }
    const imports = lex(this.textOf(importer) ?? '').flatMap((statement): Import[] => {
      const { specifier, typeOnly, importStart: offset, type } = { typeOnly: false, ...statement };
      const path = specifier && !typeOnly ? this.resolve(specifier, dirname(importer)) : undefined;
      return path ? [{ path, site: { importer, offset }, isDynamic: type === 'dynamic' }] : [];
    });
    this.imports.set(importer, imports);
    return imports;
  }
}

function lex(text: string): ReturnType<typeof parse>[0] {
  try {
    return parse(text)[0];
  } catch {
    return []; // No JavaScript, such as a JSON module.
  }
}
