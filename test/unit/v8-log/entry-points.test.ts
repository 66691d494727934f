import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import which from 'which';
import type { Profile } from '../../../src/model/profile';
import { scratchFolder } from '../../support/cli';
import { lacks } from '../../support/tools';
import { escape, readChunks } from './support';

const namesOf = ({ measurements, functions }: Profile) =>
  new Set([...measurements[0].tracks[0].samples.entryPoint!].map((func) => functions.name[func]));

describe.skipIf(lacks('nm'))('symbols', () => {
  let log: string;
  const read = (text: string) => readChunks([Buffer.from(text, 'latin1')]);
  const withLibraries = (path: string) =>
    log.replace(/^shared-library,[^,]*/gm, () => `shared-library,${path}`);

  beforeAll(() => {
    const path = join(scratchFolder(), 'v8.log');
    const program = 'const text = JSON.stringify([...Array(9999).keys()]);';
    const loop = 'for (let i = 0; i < 1000; i++) JSON.parse(text)';
    const flags = ['--prof', '--no-logfile-per-isolate', `--logfile=${path}`];
    execFileSync(process.execPath, [...flags, '--eval', program + loop]);
    log = readFileSync(path, 'latin1');
  });
  afterEach(() => void vi.unstubAllEnvs());

  test('name the entry points of a plain `node --prof` log', async () => {
    expect(namesOf(await read(log))).toContain('Builtin_JsonParse');
  });

  test('without nm, the library is named, and so is what is missing', async () => {
    vi.stubEnv('PATH', scratchFolder());
    vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
    const profile = await read(log);
    expect([...namesOf(profile)].join()).toMatch(/\(native code in (lib)?node/);
    expect(profile.warnings.join()).toContain('`nm` is not on the PATH');
  });

  test('never come from an nm in the working folder, which may be an untrusted workspace', async () => {
    const folder = scratchFolder();
    const proof = join(folder, 'ran');
    writeFileSync(join(folder, 'nm'), `#!/bin/sh\n: > '${proof}'\n`, { mode: 0o755 });
    vi.stubEnv('PATH', `${relative('.', folder)}:${process.env.PATH}`);
    vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
    expect(namesOf(await read(log))).toContain('Builtin_JsonParse');
    expect(existsSync(proof)).toBe(false);
  });

  test('are found under a path with accents, which V8 writes as bytes of UTF-8', async () => {
    const link = join(scratchFolder(), 'josé 日本');
    symlinkSync('/', link);
    const written = escape(Buffer.from(link).toString('latin1'));
    const moved = log.replace(/^shared-library,/gm, (kind) => kind + written);
    expect(namesOf(await read(moved))).toContain('Builtin_JsonParse');
  });

  test("of Windows' files are not looked for", async () => {
    const { warnings } = await read(withLibraries(escape('C:\\Program Files\\nodejs\\node.exe')));
    expect(warnings.join()).toContain('.pdb');
  });

  test('need nm only once for each file', async () => {
    vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
    await read(log);
    vi.stubEnv('PATH', scratchFolder());
    expect(namesOf(await read(log))).toContain('Builtin_JsonParse');
  });

  test('of a file that is not here, or is another build, give no names', async () => {
    const absent = await read(withLibraries('/no/such/node'));
    expect(absent.warnings.join()).toContain('not on this machine');
    const other = await read(withLibraries(which.sync('nm')));
    expect(other.warnings.join()).toMatch(/no symbols|do not match/);
    expect([...namesOf(other)].filter(Boolean)).toEqual(['(native code in nm)']);
  });

  test('are read from a file that a log names, which is never run', async () => {
    const folder = scratchFolder();
    const [program, proof] = [join(folder, 'node'), join(folder, 'ran')];
    writeFileSync(program, `#!/bin/sh\ntouch '${proof}'\n`, { mode: 0o755 });
    expect((await read(withLibraries(program))).warnings.join()).toContain('it has no symbols');
    expect(existsSync(proof)).toBe(false);
  });
});
