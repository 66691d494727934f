// A bundle has each module's constants as variables, which V8 loads and checks at every use. That
// is a large part of a tight loop. esbuild inlines the constants of a module that imports nothing,
// so each named number is given such a module of its own.
import type { Plugin } from 'esbuild';
import { readFile } from 'node:fs/promises';

const NAMESPACE = 'number';
const NAMED_NUMBER = /^(export )?const ([A-Z][A-Z\d_]*) = (-?\d[\w.]*);$/gm;

function asImport(_: string, exported: string | undefined, name: string, value: string): string {
  const statement = `import { value as ${name} } from '${NAMESPACE}:${value}';`;
  return exported ? `${statement} export { ${name} };` : statement;
}

export const inlineNumbers: Plugin = {
  name: 'inline-numbers',
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(NAMED_NUMBER, asImport),
      loader: 'ts',
    }));
    plugin.onResolve({ filter: new RegExp(`^${NAMESPACE}:`) }, ({ path }) => ({
      path: path.slice(NAMESPACE.length + 1),
      namespace: NAMESPACE,
      sideEffects: false,
    }));
    plugin.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents: `export const value = ${path};`,
    }));
  },
};
