// Bundles every `src/**/NAME.entry.ts` into `dist/NAME.js`.
import { build, type BuildOptions } from 'esbuild';
import { chmod, copyFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { writeNotices } from './third-party-notices';

const OUTPUT = 'dist';

/** Files that are read at run time, from beside the bundles. */
const ASSETS = ['src/**/*.{cc,h}', 'node_modules/iced-x86/iced_x86_bg.wasm'];

async function bundle(pattern: string, ignore: string[], options: BuildOptions): Promise<string[]> {
  const entries = await glob(pattern, { ignore });
  const { metafile } = await build({
    entryPoints: entries.map((path) => ({ in: path, out: basename(path).split('.')[0] })),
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

async function main(): Promise<void> {
  await rm(OUTPUT, { recursive: true, force: true });
  const inputs = await Promise.all([
    bundle('src/**/*.entry.ts', ['src/webview'], {
      platform: 'node',
      target: 'node20',
      mainFields: ['module', 'main'],
      external: ['vscode'],
    }),
    bundle('src/webview/*.entry.tsx', [], { target: 'chrome122', loader: { '.ttf': 'file' } }),
  ]);
  for (const asset of await glob(ASSETS)) {
    await copyFile(asset, join(OUTPUT, basename(asset)));
  }
  await chmod(join(OUTPUT, 'cli.js'), 0o755);
  await writeNotices(inputs.flat(), join(OUTPUT, 'THIRD-PARTY-NOTICES.txt'));
}

void main();
