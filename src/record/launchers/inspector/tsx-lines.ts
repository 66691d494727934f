import Module from 'node:module';

type Transform = (code: unknown, options?: object) => unknown;
type Esbuild = Record<string, unknown>;

const ESBUILD_MAIN = /[\\/]esbuild[\\/]lib[\\/]main\.js$/;
const TSX_FILE = /[\\/]tsx[\\/]dist[\\/]/;

/**
 * tsx has esbuild put each file on one line, and V8's line counts have no columns to tell its
 * statements apart. This has esbuild keep the line breaks, for tsx alone.
 */
export function keepLinesUnderTsx(): void {
  onModuleCreated((filename, module) => {
    if (!ESBUILD_MAIN.test(filename)) {
      return;
    }
    // tsx reads this after loading esbuild. Its cache holds, and must go on holding, one-liners.
    process.env.TSX_DISABLE_CACHE = '1';
    let exported = module.exports as Esbuild;
    Object.defineProperty(module, 'exports', {
      configurable: true,
      enumerable: true,
      get: () => exported,
      set: (esbuild: Esbuild) => (exported = withLineBreaks(esbuild)),
    });
  });
}

/**
 * A new key of `require.cache` passes through its prototype before the module runs. Wrapping the
 * loader instead would add a frame to the program's stack traces.
 */
function onModuleCreated(listener: (filename: string, module: Module) => void): void {
  const watcher = new Proxy(Object.create(null) as object, {
    set(target, filename, module: Module, cache) {
      listener(String(filename), module);
      return Reflect.set(target, filename, module, cache);
    },
  });
  Object.setPrototypeOf((Module as unknown as { _cache: object })._cache, watcher);
}

/** esbuild's exports are getters that cannot be redefined, and have no values yet. */
function withLineBreaks(esbuild: Esbuild): Esbuild {
  const properties = Object.getOwnPropertyDescriptors(esbuild);
  for (const name of ['transform', 'transformSync']) {
    const transform: Transform = (code, options) => {
      const isForTsx = TSX_FILE.test(String(new Error().stack));
      const original = esbuild[name] as Transform;
      return original(code, isForTsx ? { ...options, minifyWhitespace: false } : options);
    };
    properties[name] = { enumerable: true, get: () => transform };
  }
  return Object.defineProperties({}, properties);
}
