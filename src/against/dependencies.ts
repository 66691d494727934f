/** Gives the copy of a side the packages that are installed for the user. */
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import type { Copier } from './copier';
import { ancestorsOf, DEPENDENCIES, isWithin } from './paths';

const LOCK_FILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
];

const versions = v.optional(v.record(v.string(), v.string()), {});
const manifestSchema = v.object({ dependencies: versions, devDependencies: versions });

export interface Installation {
  copier: Copier;
  /** The copy's root. */
  target: string;
  /** From the root, each folder that may have packages: Node also looks in those above it. */
  folders: string[];
  /** The roots to take them from. The first that has a folder's packages gives them. */
  sources: string[];
}

export async function installPackages(installation: Installation): Promise<void> {
  const { copier, target, folders, sources } = installation;
  for (const folder of folders) {
    const to = join(target, folder, DEPENDENCIES);
    const from = sources.map((root) => join(root, folder, DEPENDENCIES)).find(existsSync);
    // A commit can hold its packages, and can lack a folder that the working tree has.
    if (from && !existsSync(to) && existsSync(dirname(to))) {
      await copier.copyDependencies(await realpath(from), to);
    }
  }
  for (const folder of folders) {
    await linkLocalPackages(join(target, folder), installation);
  }
}

/** Some installers copy a `file:` dependency, and that copy is of the working tree's code. */
async function linkLocalPackages(folder: string, { copier, target }: Installation): Promise<void> {
  for (const [name, version] of await dependenciesOf(folder)) {
    const local = resolve(folder, version.replace(/^file:/, ''));
    const isOwn = version.startsWith('file:') && isWithin(local, target);
    if (isOwn && existsSync(join(local, 'package.json'))) {
      const places = [folder, ...ancestorsOf(folder)].map((at) => join(at, DEPENDENCIES, name));
      const installed = places.find((place) => isWithin(place, target) && existsSync(place));
      if (installed && !isWithin(local, installed)) {
        await copier.link(local, installed);
      }
    }
  }
}

async function dependenciesOf(folder: string): Promise<[string, string][]> {
  try {
    const text = new TextDecoder().decode(await readFile(join(folder, 'package.json')));
    const { dependencies, devDependencies } = v.parse(manifestSchema, JSON.parse(text));
    return Object.entries({ ...dependencies, ...devDependencies });
  } catch {
    // If that matters to the program, it will say so itself.
    return [];
  }
}

/** From the root, the first lock file in which the two copies differ. */
export async function findChangedLockFile(
  roots: string[],
  folders: string[],
): Promise<string | undefined> {
  for (const path of folders.flatMap((folder) => LOCK_FILES.map((name) => join(folder, name)))) {
    const texts = await Promise.all(
      roots.map((root) => readFile(join(root, path), 'utf8').catch(() => undefined)),
    );
    if (texts[0] !== undefined && texts[1] !== undefined && texts[0] !== texts[1]) {
      return path;
    }
  }
  return undefined;
}
