// Node's real files for macOS, read by the `nm` that Xcode ships, which is LLVM's.
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import which from 'which';
import { scratchFolder } from '../../support/cli';
import { lacks, MACOS_NODE } from '../../support/tools';
import { tracksOf } from '../../support/tracks';
import { code, NODE_24, readRecords } from '../v8-log/support';

const hex = (address: number) => `0x${address.toString(16)}`;

/** The truth comes from another tool than `nm`, and from the mangled name. */
function inspect(path: string, symbol: string) {
  const options = { encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const dump = execFileSync('llvm-objdump', ['--section-headers', '--syms', path], options);
  const numbersIn = (pattern: RegExp) =>
    pattern
      .exec(dump)!
      .slice(1)
      .map((digits) => parseInt(digits, 16));
  const [size, text] = numbersIn(/__text +(\w+) (\w+)/);
  const [address] = numbersIn(new RegExp(`^(\\w+) .* ${symbol}$`, 'm'));
  return { path, text, size, address };
}

describe.skipIf(lacks('Node for macOS', 'llvm'))('C++ names on macOS', () => {
  let node: ReturnType<typeof inspect>;
  let libnode: typeof node;

  beforeAll(() => {
    const library = readdirSync(join(MACOS_NODE, 'lib')).find((name) => name.endsWith('.dylib'))!;
    node = inspect(
      join(MACOS_NODE, 'bin', 'node'),
      '__ZN4node15SnapshotBuilder23GetEmbeddedSnapshotDataEv',
    );
    libnode = inspect(
      join(MACOS_NODE, 'lib', library),
      '__ZN2v88internal17Builtin_JsonParseEiPmPNS0_7IsolateE',
    );
    const tools = scratchFolder();
    symlinkSync(which.sync('llvm-nm'), join(tools, 'nm'));
    vi.stubEnv('PATH', tools);
    vi.stubEnv('XDG_CACHE_HOME', tools);
  });
  afterAll(() => void vi.unstubAllEnvs());

  test.each([
    { kind: 'as V8 means to log them', slide: 0x4a8c000, times: 1 },
    { kind: 'with the slide added twice, as some versions do', slide: 0x4a8c000, times: 2 },
    { kind: 'with an executable that has not moved', slide: 0, times: 1 },
  ])('are found in node and libnode $kind', async ({ slide, times }) => {
    const loaded = [
      { ...node, slide },
      { ...libnode, slide: 0x109b44000 },
    ];
    const profile = await readRecords([
      NODE_24,
      'v8-platform,macos,macos',
      ...loaded.map(({ path, text, size, slide }) => {
        const start = text + times * slide;
        return `shared-library,${path},${hex(start)},${hex(start + size)},${slide}`;
      }),
      code(0x1000, 'work /app/a.js:1:1'),
      ...loaded.map(({ address, slide }, index) => {
        const callback = hex(address + slide);
        return `tick,${callback},${index * 1000},1,${callback},6,0x1010`;
      }),
    ]);
    const entryPoints = [...tracksOf(profile)[0].samples.entryPoint!];
    expect(entryPoints.map((func) => profile.functions.name[func])).toEqual([
      'node::SnapshotBuilder::GetEmbeddedSnapshotData',
      'Builtin_JsonParse',
    ]);
    expect(profile.warnings.join()).not.toContain('C++');
  });
});
