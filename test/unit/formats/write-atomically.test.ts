import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeAtomically } from '../../../src/formats/io/write-atomically';
import { scratchFolder } from '../../support/cli';
import { fileOf, newPath } from './support';

test('a place that cannot be written is named, with the cause', async () => {
  const folder = scratchFolder();
  await expect(writeAtomically(join(folder, 'a', 'b'), '')).rejects.toThrow(/b \(no such file/);
  await expect(writeAtomically(folder, '')).rejects.toThrow(/Cannot write/);
});

test('a write that fails halfway leaves the old file, and nothing else', async () => {
  const folder = scratchFolder();
  const path = fileOf('old', join(folder, 'run'));
  function* failing() {
    yield 'new';
    throw new Error('halfway');
  }
  await expect(writeAtomically(path, failing())).rejects.toThrow('halfway');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['run'], 'old']);
});

describe.skipIf(process.platform === 'win32')('what is not a plain file stays what it is', () => {
  test('a link', async () => {
    const [target, link] = [fileOf('old'), newPath()];
    symlinkSync(target, link);
    await writeAtomically(link, 'new');
    expect(readFileSync(target, 'utf8')).toBe('new');
  });

  test('a pipe', async () => {
    const pipe = newPath();
    execFileSync('mkfifo', [pipe]);
    const [text] = await Promise.all([readFile(pipe, 'utf8'), writeAtomically(pipe, 'new')]);
    expect([text, lstatSync(pipe).isFIFO()]).toEqual(['new', true]);
  });
});
