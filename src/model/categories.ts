import { FunctionKind, type Script } from './profile';

export const CATEGORIES = ['own', 'dependency', 'node', 'gc', 'other'] as const;
export type Category = (typeof CATEGORIES)[number];

export interface CodeOwner {
  category: Category;
  /** The npm package of a dependency. */
  package: string | null;
}

/** Where packages are kept. Each pattern captures the name, in a path with forward slashes. */
const PACKAGE_PLACES = [
  // The last `node_modules` wins: pnpm and nested installs have several.
  /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)/,
  // Deno's cache: `npm/REGISTRY/lodash/4.17.21/`.
  /\/npm\/(?:[^/]*\.[^/]*|localhost[^/]*)\/(?:[^/@]+\/)*?((?:@[^/]+\/)?[^/]+)\/\d+\.\d+\.\d+[^/]*\//,
  // Bun's cache: `lodash@4.17.21@@@1/`.
  /\/((?:@[^/]+\/)?[^/@]+)@\d[^/]*@@@\d+\//,
  // JSR: `https://HOST/@std/path/1.0.8/`.
  /^https?:\/\/[^/]+\/(@[^/]+\/[^/]+)\/\d+\.\d+\.\d+[^/]*\//,
  // Other hosts of modules: `https://HOST/x/oak@v12.6.1/`.
  /^https?:\/\/[^/]+\/(?:\w+\/)?((?:@[^/]+\/)?[^/@]+)@v?\d/,
];
/**
 * The scripts of Node, of Deno (`ext:`, once `deno:`) and of Bun (`bun:`, `internal:`). Before
 * Node 15 its own had bare URLs, such as `internal/util.js`.
 */
const RUNTIME_SCRIPT = /^((node|ext|deno|bun|internal):|internal\/|native )/;

export const MODULE_LOADER = /^node:internal\/modules\//;

/** The package that a path or URL lies in, if any. */
export function packageOf(location: string): string | undefined {
  const path = location.replaceAll('\\', '/');
  return PACKAGE_PLACES.find((place) => place.test(path))?.exec(path)?.[1];
}

export function ownerOfScript(script: Script): CodeOwner {
  const file = script.file ?? script.url;
  const name = packageOf(file);
  if (name !== undefined) {
    return { category: 'dependency', package: name };
  }
  if (RUNTIME_SCRIPT.test(file)) {
    return { category: 'node', package: null };
  }
  // Neither `eval` code nor WebAssembly that was compiled from bytes says whose it is.
  const isNameless = script.url === '' || script.url.startsWith('wasm://');
  return { category: isNameless ? 'other' : 'own', package: null };
}

/** For a function that has no script. */
export function categoryOfKind(kind: FunctionKind): Category {
  if (kind === FunctionKind.GarbageCollector) {
    return 'gc';
  }
  return kind === FunctionKind.Native ? 'node' : 'other';
}
