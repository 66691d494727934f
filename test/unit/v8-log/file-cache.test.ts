import { chmodSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { cacheEntry } from '../../../src/formats/io/file-cache';
import { SymbolTable } from '../../../src/formats/v8-log/native/symbol-table';
import { scratchFolder } from '../../support/cli';

afterEach(() => void vi.unstubAllEnvs());

function setUp() {
  const home = scratchFolder();
  const file = join(home, 'node');
  writeFileSync(file, 'one build');
  vi.stubEnv('XDG_CACHE_HOME', home);
  vi.stubEnv('LOCALAPPDATA', home);
  cacheEntry('kind', file).write('learnt');
  return {
    file,
    folder: join(home, 'heatline', 'files'),
    read: () => cacheEntry('kind', file).read()?.toString(),
  };
}

test('an entry holds until its file changes', () => {
  const { file, read } = setUp();
  expect(read()).toBe('learnt');
  writeFileSync(file, 'another build');
  expect(read()).toBeUndefined();
});

test.skipIf(process.platform === 'win32')('the folder is private, or is not used', () => {
  const { folder, read } = setUp();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  chmodSync(folder, 0o777);
  expect(read()).toBeUndefined();
});

test('a cache that cannot be written is no error', () => {
  const { file, read } = setUp();
  vi.stubEnv('XDG_CACHE_HOME', file);
  cacheEntry('kind', file).write('learnt');
  expect(read()).toBeUndefined();
});

test('the number of entries is bounded', () => {
  const { file, folder } = setUp();
  for (let kind = 0; kind < 50; kind++) {
    cacheEntry(`kind-${kind}`, file).write('');
  }
  expect(readdirSync(folder)).toHaveLength(32);
});

test('a table of symbols is read back whole, or not at all', () => {
  const { bytes } = SymbolTable.fromListing(
    Buffer.from('20 T b()\n10 t a()\n10 T alias()\n30 D data'),
  );
  const table = SymbolTable.fromBytes(Buffer.from(bytes))!;
  const signatures = [0x10, 0x20, 0x21, 0x30].map((address) => table.signatureAt(address));
  expect(signatures).toEqual(['a()', 'b()', undefined, undefined]);
  expect(SymbolTable.fromBytes(bytes.subarray(0, -1))).toBeUndefined();
});
