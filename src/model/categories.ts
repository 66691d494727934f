import { FunctionKind, type Script } from './profile';

export const CATEGORIES = ['own', 'dependency', 'node', 'gc', 'other'] as const;
export type Category = (typeof CATEGORIES)[number];

export interface Origin {
  category: Category;
  /** The npm package of a dependency. */
  package: string | null;
}

/** The last `node_modules` wins: pnpm and nested installs have several. */
const DEPENDENCY = /^(?:.*[\\/])?node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
/** Before Node 15 its own scripts had bare URLs, such as `fs.js` and `internal/util.js`. */
const NODE_SCRIPT = /^(node:|internal\/|native )/;

export function originOfScript(script: Script): Origin {
  const file = script.file ?? script.url;
  const dependency = DEPENDENCY.exec(file);
  if (dependency) {
    return { category: 'dependency', package: dependency[1].replace('\\', '/') };
  }
  if (NODE_SCRIPT.test(file)) {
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
