/** One folder of the run store: the runs of one launch, and `entry.json`, which describes them. */
import { mkdir, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import type { RunRef } from '../../protocol/runs';

const DESCRIPTION = 'entry.json';
const RUN_FILE = /^\d+\.heatline$/;

const launchSchema = v.object({
  /** With its variables filled in, so that it runs the same file whichever is open later. */
  configuration: v.looseObject({ type: v.string(), request: v.string(), name: v.string() }),
  workspaceFolder: v.optional(v.string()),
});

const detailsSchema = v.object({
  durationMs: v.number(),
  testTime: v.optional(
    v.object({ fromMs: v.number(), toMs: v.number(), threads: v.optional(v.array(v.number())) }),
  ),
  regions: v.array(v.object({ region: v.number(), title: v.string(), durationMs: v.number() })),
});

const againstSchema = v.object({
  /** A git revision or a folder. */
  ref: v.string(),
  /** The files that the user chose to run on both sides. */
  share: v.array(v.string()),
  /** The folder of the entry with that version's runs. */
  baseline: v.string(),
});

const descriptionSchema = v.object({
  title: v.string(),
  /** In milliseconds since 1970. */
  startedAt: v.number(),
  collector: v.optional(v.string()),
  launch: v.optional(launchSchema),
  /** Its runs were recorded in turns with those of another version. */
  against: v.optional(againstSchema),
  /** The exit code of a program that failed by itself. */
  failedWith: v.optional(v.number()),
  /** Kept while a recording runs. If it is here at the next start, that one was cut off. */
  recording: v.optional(v.object({ folder: v.string(), recorderPid: v.number() })),
  /** By file name, so that the list of runs can be shown without reading one. */
  details: v.optional(v.record(v.string(), detailsSchema), () => ({})),
});

export type Launch = v.InferOutput<typeof launchSchema>;
export type Against = v.InferOutput<typeof againstSchema>;
export type RunDetails = v.InferOutput<typeof detailsSchema>;
export type Description = v.InferOutput<typeof descriptionSchema>;

export interface RunEntry extends Description {
  folder: string;
  /** Several if the launch was repeated. */
  paths: string[];
}

export function repetitionsOf({ title, paths }: RunEntry): RunRef[] {
  return paths.map((path, index) => ({
    paths: [path],
    title: paths.length > 1 ? `${title}, run ${index + 1}` : title,
  }));
}

export function detailsOf(entry: RunEntry, run: RunRef): RunDetails | undefined {
  return entry.details[basename(run.paths[0])];
}

export async function listRunFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => RUN_FILE.test(name))
    .sort((a, b) => parseInt(a) - parseInt(b))
    .map((name) => join(folder, name));
}

export async function readEntry(folder: string): Promise<RunEntry> {
  return { ...(await readDescription(folder)), folder, paths: await listRunFiles(folder) };
}

/** A damaged description costs its title, never its runs. */
async function readDescription(folder: string): Promise<Description> {
  try {
    const text = await readFile(join(folder, DESCRIPTION), 'utf8');
    return v.parse(descriptionSchema, JSON.parse(text));
  } catch {
    return { title: 'Untitled run', startedAt: (await stat(folder)).mtimeMs, details: {} };
  }
}

export async function writeEntry(entry: RunEntry): Promise<void> {
  const path = join(entry.folder, DESCRIPTION);
  // A launch's environment can hold secrets.
  await mkdir(entry.folder, { recursive: true, mode: 0o700 });
  await writeFile(`${path}.new`, JSON.stringify(v.parse(descriptionSchema, entry)));
  await rename(`${path}.new`, path);
}
