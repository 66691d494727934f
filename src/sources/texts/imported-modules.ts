/** Finds the files that a script imports by a path, without parsing it. */
import { isAbsolutePath, pathStyleOf, resolveLocation, segmentsOf } from '../paths/locations';

/** vitest turns `import` into a call of its own, with a path from the project's root. */
const IMPORT = /(?:\brequire\s*\(|\bfrom|\bimport\s*\(?|_import__\()\s*['"]([./][^'"\n]*)['"]/g;
const ENDINGS = ['', '.js', '.ts', '.cjs', '.mjs', '.tsx', '.jsx', '/index.js', '/index.ts'];
const INDEX_FILE = /[\\/]index\.\w+$/;

interface Module {
  location: string;
  text?: string;
}

export type FindModule<Found extends Module> = (location: string) => Found | undefined;

/** What a module imports, and what the index files among those pass on. */
export function importedModules<Found extends Module>(
  importer: Module,
  find: FindModule<Found>,
): Found[] {
  const specifiers = specifiersIn(importer);
  return [...new Set(specifiers.flatMap((name) => modulesBehind(name, importer, find)))];
}

/** The module that a specifier names and, if that is an index file, the modules that it imports. */
export function modulesBehind<Found extends Module>(
  specifier: string,
  importer: Module,
  find: FindModule<Found>,
): Found[] {
  const module = findModule(specifier, importer, find);
  if (!module || !INDEX_FILE.test(module.location)) {
    return module ? [module] : [];
  }
  return [module, ...specifiersIn(module).flatMap((name) => findModule(name, module, find) ?? [])];
}

function specifiersIn({ text = '' }: Module): string[] {
  return [...new Set(Array.from(text.matchAll(IMPORT), ([, specifier]) => specifier))];
}

function findModule<Found extends Module>(
  specifier: string,
  { location }: Module,
  find: FindModule<Found>,
): Found | undefined {
  if (!isAbsolutePath(location) || !/^(\.|\/(?!\/))/.test(specifier)) {
    return undefined;
  }
  const upwards = segmentsOf(location).map((_, depth) => `${'../'.repeat(depth)}.${specifier}`);
  const references = specifier.startsWith('/') ? upwards : [specifier];
  for (const path of references.map((reference) => resolveLocation(reference, location))) {
    // TypeScript imports `a.ts` as `a.js`.
    const names = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')];
    for (const name of names) {
      const module = find(pathStyleOf(name).normalize(name));
      if (module) {
        return module;
      }
    }
  }
  return undefined;
}
