import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { expect, vi } from 'vitest';
import { addReportCommand } from '../../src/cli/report-command';

export const ROOT = resolve(__dirname, '../..');
export const CLI = join(ROOT, 'dist', 'cli.js');
export const WORKLOADS = join(ROOT, 'test', 'workloads');

const scratchFolders: string[] = [];

export function removeScratchFolders() {
  for (const folder of scratchFolders.splice(0)) {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A new empty folder that is removed when the test file ends. */
export function scratchFolder(prefix = 'heatline-test-') {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  scratchFolders.push(folder);
  return folder;
}

/** Four times the samples, so that a short run tells shares as well as a long one. */
export const DENSELY = ['--interval', '250'];

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** Starts a command. `output` fills as it runs; `ended` gives the same once it is over. */
export function start([program, ...args]: string[], { cwd, env, input }: RunOptions = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.end(input);
  const ended = new Promise<typeof output & { status: number | null; signal: string | null }>(
    (done, fail) => {
      child.on('error', fail);
      child.on('close', (status, signal) => done({ ...output, status, signal }));
    },
  );
  return { child, output, ended };
}

/** Runs the built CLI to its end. */
export function heatline(args: string[], options?: RunOptions) {
  return start([process.execPath, CLI, ...args], options).ended;
}

/**
 * What `heatline report --json` prints. The command runs in this process, since starting another
 * would take most of the time. It borrows the standard output, so await one before the next.
 */
export async function report(profile: string, view: string, more: string[] = []) {
  const program = new Command().exitOverride();
  addReportCommand(program);
  const args = ['report', profile, '--view', view, '--json', ...more];
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(args, { from: 'user' });
    return JSON.parse(write.mock.calls.map(([text]) => text).join(''));
  } finally {
    write.mockRestore();
  }
}

/** As `report`, from the built CLI in another working folder. */
export async function reportIn(cwd: string, profile: string, view: string, more: string[] = []) {
  const result = await heatline(['report', profile, '--view', view, '--json', ...more], { cwd });
  expect(result.status, result.stderr).toBe(0);
  return JSON.parse(result.stdout);
}

/** Records a command that is expected to succeed, and gives the run's path. */
export async function record(command: string[], flags: string[] = [], options?: RunOptions) {
  const run = join(scratchFolder(), 'run.heatline');
  const result = await heatline(['record', ...flags, '-o', run, '--', ...command], options);
  expect(result.status, result.stderr).toBe(0);
  return run;
}
