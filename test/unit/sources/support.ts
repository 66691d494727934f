import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { knowledge } from '../../../src/model/measurements';
import { LineGap, NONE, type Knowledge, type Profile } from '../../../src/model/profile';
import type { RunInfo } from '../../../src/model/profile';
import { ProfileBuilder } from '../../../src/model/profile-builder';
import { SourceResolver } from '../../../src/sources/source-resolver';
import { scratchFolder } from '../../support/cli';

export interface Call {
  url: string;
  name: string;
  /** Where the function starts, and where the sample is: line and column. */
  start: number[];
  at?: number[];
}

export function folderWith(files: Record<string, string>, folder = scratchFolder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The line and column at which `part` first occurs. */
export function positionOf(text: string, part: string) {
  if (!text.includes(part)) {
    throw new Error(`No ${part} in ${text}`);
  }
  const lines = text.slice(0, text.indexOf(part)).split('\n');
  return [lines.length, lines.at(-1)!.length + 1];
}

export interface ProfileOptions {
  /** The texts that the run kept, by URL. With these it is a stored run, without an imported one. */
  texts?: Record<string, string>;
  run?: Partial<RunInfo>;
  positions?: Knowledge['positions'];
}

/** One sample for each stack. */
export function profileOf(stacks: Call[][], options: ProfileOptions = {}) {
  const { texts, run, positions = 'line-totals' } = options;
  const builder = new ProfileBuilder(texts || run?.collector ? 'recorded' : 'imported');
  const knows = knowledge({ positions, rawTicks: positions === 'line-totals' });
  Object.assign(builder.run, texts && { collector: 'inspector', nodeVersion: 'v20.0.0' }, run);
  Object.entries(texts ?? {}).forEach(([url, text]) => builder.addScript({ url, text }));
  const { samples } = builder.addThread({ name: 'main' }, knows);
  stacks.forEach((calls, time) => {
    let stack = NONE;
    for (const { url, name, start, at = [] } of calls) {
      const script = builder.addScript({ url, text: texts?.[url] });
      const func = builder.functions.add({ name, script, line: start[0], column: start[1] });
      stack = builder.stacks.add(builder.frames.add(func, { line: at[0], column: at[1] }), stack);
    }
    samples.add(stack, time);
  });
  return builder.build();
}

export function resolve(profile: Profile, workspace?: string, sourceRoots = {}) {
  const workspaceFolders = workspace ? [workspace] : [];
  return new SourceResolver({ workspaceFolders, sourceRoots }).resolve(profile);
}

/** Each sample as `caller > name file:line`, with the reason in place of a missing line. */
export function samplesOf({ measurements, stacks, frames, functions, scripts }: Profile) {
  return Array.from(measurements[0].tracks[0].samples.stack, (leaf) => {
    const names: string[] = [];
    for (let stack = leaf; stack !== NONE; stack = stacks.parent[stack]) {
      names.unshift(functions.name[frames.function[stacks.frame[stack]]]);
    }
    const frame = stacks.frame[leaf];
    const file = scripts[functions.script[frames.function[frame]]]?.file!.split(/[\\/]/).at(-1);
    return `${names.join(' > ')} ${file}:${frames.line[frame] || LineGap[frames.lineGap[frame]]}`;
  });
}
