import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { FunctionKind, NONE, type Profile, type SampleTable } from '../../../src/model/profile';
import { isRunning } from '../../../src/record/processes/process-list';
import { CLI, scratchFolder, start, type RunOptions } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { tracksOf } from '../../support/tracks';

/**
 * `work('name', ms)` spins in a function of that name. It also does a least number of rounds, so
 * that on a starved machine it cannot sleep through its time and never be sampled.
 */
const WORK = `
function work(name, ms) {
  const loop = 'for (let i = 0, end = Date.now() + ms; Date.now() < end || i < ms * 5000; i++);';
  new Function('ms', 'return function ' + name + '() { ' + loop + ' }')(ms)();
}`;
/** No test program outlives a failed test by more than this. */
export const LONG = 40_000;

/** A folder with a space in its path that holds these files. Each script can call `work`. */
export function project(files: Record<string, string>) {
  const folder = scratchFolder('heatline test-');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), /\.[cm]?js$/.test(name) ? text + WORK : text);
  }
  return folder;
}

/** As `start`, with a way to wait for output. The process ends with the test. */
export function launch(command: string[], options?: RunOptions) {
  const process = start(command, options);
  onTestFinished(() => void process.child.kill('SIGKILL'));
  const prints = async (pattern: RegExp, stream: 'stdout' | 'stderr' = 'stdout') => {
    await eventually(() => process.output[stream]).toMatch(pattern);
    return pattern.exec(process.output[stream])!;
  };
  return { ...process, prints };
}

export function eventually<T>(value: () => T) {
  return expect.poll(value, { timeout: 30_000, interval: 20 });
}

/** What holds for every recording is tested under both. */
export const EVERYDAY_COLLECTORS = ['auto', 'inspector'];

/** The tests' own Node under `auto`, and the newest under the inspector. */
export const RECORDERS = [NODES[0], NODES.at(-1)!].map((node, index) => {
  const collector = EVERYDAY_COLLECTORS[index % 2];
  return { ...node, collector, ...recorderWith(collector) };
});

/** Ways to run `heatline record` with this collector, each time with a temporary folder of its own. */
export function recorderWith(collector: string) {
  function startRecord(cwd: string, command: string[], flags: string[] = [], env = {}) {
    const run = join(cwd, 'run.heatline');
    const temporary = scratchFolder('heatline tmp-');
    const options = ['-o', run, '--collector', collector, ...flags];
    const cli = [process.execPath, CLI, 'record', ...options, '--', ...command];
    return { ...launch(cli, { cwd, env: { ...env, ...tmpEnv(temporary) } }), run, temporary };
  }

  async function recordIn(cwd: string, command: string[], flags: string[] = [], env = {}) {
    const { ended, run, temporary } = startRecord(cwd, command, flags, env);
    const result = await ended;
    expect(result.stderr).toContain(`Saved ${run}`);
    return { ...result, run, temporary, profile: await readProfile([run]) };
  }

  return { startRecord, recordIn };
}

/** With the inspector, unless `flags` name another collector. */
export const { startRecord, recordIn } = recorderWith('inspector');

export function tmpEnv(folder: string) {
  return { TMPDIR: folder, TEMP: folder };
}

export function withoutOwnWords(stderr: string) {
  return stderr.replace(/^heatline: .*\n/gm, '');
}

/** The time during which a function of this name was on the stack. */
export function msIn(profile: Profile, name: string, tables = tablesOf(profile)) {
  const { stacks, frames, functions } = profile;
  let ms = 0;
  for (const { length, stack, values } of tables) {
    for (let sample = 0; sample < length; sample++) {
      let row = stack[sample];
      while (row !== NONE && functions.name[frames.function[stacks.frame[row]]] !== name) {
        row = stacks.parent[row];
      }
      ms += row === NONE ? 0 : values[0]![sample];
    }
  }
  return ms;
}

export function busySamples(profile: Profile) {
  const { stacks, frames, functions } = profile;
  const isBusy = (stack: number) =>
    functions.kind[frames.function[stacks.frame[stack]]] !== FunctionKind.Idle;
  return tablesOf(profile).reduce((sum, { stack }) => sum + stack.filter(isBusy).length, 0);
}

function tablesOf(profile: Profile): SampleTable[] {
  return tracksOf(profile).map(({ samples }) => samples);
}

/** `process name / thread name` of each thread in which the function ran. */
export function threadsWith(profile: Profile, name: string) {
  return tracksOf(profile)
    .filter(({ samples }) => msIn(profile, name, [samples]) > 0)
    .map((thread) => `${thread.process} / ${thread.name}`);
}

export async function expectToEnd(pid: number) {
  await eventually(() => isRunning(pid)).toBe(false);
}

export const isWindows = process.platform === 'win32';
