import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { DEFAULT_MEASURE, MEASURE_NAMES } from '../../catalog/measures';

const MANIFEST_FILE = 'heatline-recording.json';

const manifestSchema = v.object({
  version: v.literal(1),
  /** While this process lives, the recording is not abandoned. */
  recorderPid: v.number(),
  /** Where the run is to be saved. */
  output: v.string(),
  measures: v.optional(v.array(v.picklist(MEASURE_NAMES)), [DEFAULT_MEASURE]),
  run: v.object({
    title: v.string(),
    collector: v.string(),
    fallbackReason: v.optional(v.string()),
    command: v.optional(v.array(v.string())),
    cwd: v.optional(v.string()),
    platform: v.string(),
    startedAt: v.string(),
    intervalMicroseconds: v.number(),
  }),
});

/** What a recording's folder says about itself, so that another process can finish the job. */
export type Manifest = v.InferOutput<typeof manifestSchema>;

export async function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  await writeFile(join(folder, MANIFEST_FILE), JSON.stringify(manifest));
}

export function hasManifest(folder: string): boolean {
  return existsSync(join(folder, MANIFEST_FILE));
}

/** `undefined` for anything but the folder of a recording. */
export async function readManifest(folder: string): Promise<Manifest | undefined> {
  try {
    const text = await readFile(join(folder, MANIFEST_FILE), 'utf8');
    return v.parse(manifestSchema, JSON.parse(text));
  } catch {
    return undefined;
  }
}
