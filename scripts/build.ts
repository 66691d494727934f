// Bundles every `src/**/NAME.entry.ts` into `dist/NAME.js`.
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { appendFile, chmod, copyFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { version } from '../package.json';
import { writeLibraryTypes } from './library-types';
import { writeNotices } from './third-party-notices';

const OUTPUT = 'dist';

/** Files that are read at run time, from beside the bundles. */
const ASSETS = ['src/**/*.{cc,h}', 'node_modules/iced-x86/iced_x86_bg.wasm'];

/** Large and not always needed, so each gets a bundle of its own that is loaded on demand. */
const SEPARATE_LIBRARIES = new Map([
  ['@babel/parser', 'babel-parser'],
  ['csv-parse/sync', 'csv-parse'],
  ['csv-stringify/sync', 'csv-stringify'],
  ['enhanced-resolve', 'enhanced-resolve'],
  ['es-module-lexer', 'es-module-lexer'],
  ['iced-x86', 'iced-x86'],
  ['jstat', 'jstat'],
  ['pprof-format', 'pprof-format'],
  ['ws', 'ws'],
]);

const useSeparateLibraries: Plugin = {
  name: 'separate-libraries',
  setup(plugin) {
    plugin.onResolve({ filter: /^[^./]/ }, ({ path }) => {
      const name = SEPARATE_LIBRARIES.get(path);
      return name ? { path: `./${name}.js`, external: true } : undefined;
    });
  },
};

const FOR_NODE: BuildOptions = {
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
};

type Entry = { in: string; out: string };

async function entriesMatching(pattern: string): Promise<Entry[]> {
  const paths = await glob(pattern);
  return paths.map((path) => ({ in: path, out: basename(path).split('.')[0] }));
}

/** Gives the files that went into the bundles. */
async function bundle(entryPoints: Entry[], options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({
    entryPoints,
    outdir: OUTPUT,
    bundle: true,
    // Names and lines are kept, so that Heatline's own profiles can be read.
    minifySyntax: true,
    legalComments: 'none',

    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

/**
 * V8's coverage calls a script by its `sourceURL`, and coverage tools count only `file:` ones.
 * Without this they would take the preloads, which run in the program's threads, for its files.
 */
async function hidePreloadsFromCoverage(): Promise<void> {
  for (const path of await glob(`${OUTPUT}/*-preload.js`)) {
    await appendFile(path, `//# sourceURL=node:heatline/${basename(path)}\n`);
  }
}

async function main(): Promise<void> {
  await rm(OUTPUT, { recursive: true, force: true });
  const libraries = [...SEPARATE_LIBRARIES].map(([name, out]) => ({ in: name, out }));
  const inputs = await Promise.all([
    bundle(await entriesMatching('src/**/*.entry.ts'), {
      ...FOR_NODE,
      external: ['vscode'],
      plugins: [useSeparateLibraries],
      define: { HEATLINE_VERSION: JSON.stringify(version) },
    }),
    bundle(libraries, { ...FOR_NODE, minify: true }),
    bundle(await entriesMatching('src/webview/*.entry.tsx'), {
      target: 'chrome122',
      loader: { '.ttf': 'file' },
    }),
  ]);
  for (const asset of await glob(ASSETS)) {
    await copyFile(asset, join(OUTPUT, basename(asset)));
  }
  await hidePreloadsFromCoverage();
  await writeLibraryTypes(join(OUTPUT, 'types', 'api'));
  await chmod(join(OUTPUT, 'cli.js'), 0o755);
  await writeNotices(inputs.flat(), join(OUTPUT, 'THIRD-PARTY-NOTICES.txt'));
}

void main();
