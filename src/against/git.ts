/** Reads a repository. Nothing here writes to it: not to its index, its objects or its list of worktrees. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findSystemTool } from '../formats/io/system-tool';
import { InputError } from '../model/input-error';
import { failureOf } from '../record/processes/run-tool';

/** A git hook sets these, and they would lead every git to the user's repository and index. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;
/** Each of these would write into the repository, or leave files out of a checkout. */
const SETTINGS = ['core.splitIndex', 'core.fsmonitor', 'core.sparseCheckout', 'index.sparse'];

const SUBMODULE_MODE = '160000';
const LINK_MODE = '120000';

export function withoutRepository(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)),
  );
}

interface GitOptions {
  /** An index to use in place of the repository's. */
  index?: string;
  signal?: AbortSignal;
}

async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { index, signal } = options;
  const settings = SETTINGS.map((name) => `${name}=false`);
  // Even a private index sets off the repository's hooks.
  const noHooks = index === undefined ? [] : [`core.hooksPath=${index}.no-hooks`];
  // A copy lies deeper than the project, and git on Windows stops at 260 characters by default.
  const flags = [...settings, ...noHooks, 'core.longpaths=true'].flatMap((setting) => [
    '-c',
    setting,
  ]);
  const env = { ...withoutRepository(process.env), GIT_OPTIONAL_LOCKS: '0', GIT_INDEX_FILE: index };
  const program = findSystemTool('git');
  if (program === undefined) {
    throw new InputError('git is not installed');
  }
  try {
    const how = { cwd, env, signal, maxBuffer: Infinity, windowsHide: true };
    return (await promisify(execFile)(program, [...flags, ...args], how)).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const { message, stderr } = error as Error & { stderr?: string };
    throw new InputError(`git says "${failureOf({ output: stderr || message })}"`);
  }
}

/** The root of the working tree that holds a folder. Throws the cause if there is none. */
export async function findRoot(folder: string): Promise<string> {
  return realpath((await git(folder, ['rev-parse', '--show-toplevel'])).replace(/\r?\n$/, ''));
}

export async function findCommit(root: string, ref: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  return (await git(root, args).catch(() => undefined))?.trim();
}

async function list(root: string, args: string[]): Promise<string[]> {
  return (await git(root, args)).split('\0').filter(Boolean);
}

/** All that git does not ignore, committed or not. A submodule is listed as its folder. */
export async function listWorkingFiles(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  return [...new Set(await list(root, args))];
}

/** A folder that is ignored whole is listed in place of its files. */
export function listIgnored(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return list(root, args);
}

export interface Repository {
  hasUncommittedChanges: boolean;
  /** With the tags, the latest first. */
  branches: { name: string; isCheckedOut: boolean; age: string; subject: string }[];
}

/** What a user needs to know to choose a baseline. */
export async function surveyRepository(folder: string): Promise<Repository> {
  const root = await findRoot(folder).catch((error: Error) => {
    throw new InputError(
      `No commit can be read in ${folder} (${error.message}); use Profile Again and Compare.`,
    );
  });
  const fields = ['HEAD', 'symref', 'refname:short', 'creatordate:relative', 'subject'];
  const format = `--format=${fields.map((field) => `%(${field})`).join('%00')}`;
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const listing = await git(root, ['for-each-ref', '--sort=-creatordate', format, ...kinds]);
  const branches = listing.split('\n').flatMap((line) => {
    const [mark, alias, name, age, subject] = line.split('\0');
    return name && !alias ? { name, isCheckedOut: mark === '*', age, subject } : [];
  });
  const changes = await git(root, ['status', '--porcelain', '--untracked-files=normal']);
  return { hasUncommittedChanges: changes !== '', branches };
}

/** Writes the files of a commit and of its submodules into `target`. Gives the links among them. */
export async function checkOut(
  root: string,
  commit: string,
  target: string,
  signal?: AbortSignal,
): Promise<string[]> {
  await mkdir(target, { recursive: true });
  const options = { index: `${target}.git-index`, signal };
  await git(root, ['read-tree', commit], options);
  const prefix = `--prefix=${target.replaceAll('\\', '/')}/`;
  await git(root, ['checkout-index', '--all', '--force', prefix], options);
  await rm(options.index, { force: true });

  const links: string[] = [];
  for (const entry of await list(root, ['ls-tree', '-r', '-z', commit])) {
    const [, mode, id, path] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
    if (mode === LINK_MODE) {
      links.push(join(target, path));
    } else if (mode === SUBMODULE_MODE && existsSync(join(root, path, '.git'))) {
      links.push(...(await checkOut(join(root, path), id, join(target, path), signal)));
    }
  }
  return links;
}
