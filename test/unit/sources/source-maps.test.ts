import { buildSync, transformSync } from 'esbuild';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { keptInPackage } from '../../../src/sources/maps/package-sources';
import { SourceResolver } from '../../../src/sources/source-resolver';
import { folderWith, positionOf, profileOf, resolve, samplesOf } from './support';
import { tracksOf } from '../../support/tracks';

const ORIGINAL = `type Size = number;

export async function area(width: Size, height: Size) {
  const result =
    width *
    height;
  return result;
}
`;

function compiled(options: ts.CompilerOptions = {}) {
  const { outputText, sourceMapText = '' } = ts.transpileModule(ORIGINAL, {
    fileName: 'a.ts',
    compilerOptions: { sourceMap: true, target: ts.ScriptTarget.ES2022, ...options },
  });
  return { 'a.ts': ORIGINAL, 'a.js': outputText, 'a.js.map': sourceMapText };
}

function tickAtReturn(folder: string, code: string, name = 'area', header = '(width') {
  const at = positionOf(code, 'return result').slice(0, 1);
  return { url: join(folder, 'a.js'), name, start: positionOf(code, header), at };
}

async function resolveWith(changes: Record<string, string>) {
  const files = { ...compiled(), ...changes };
  const folder = folderWith(files);
  return resolve(profileOf([[tickAtReturn(folder, files['a.js'])]]));
}

describe('a source map', () => {
  it('gives the original function, with its range and text', async () => {
    const resolved = await resolveWith({});
    expect(samplesOf(resolved)).toEqual(['area a.ts:7']);
    expect([resolved.functions.line[0], resolved.functions.endLine[0]]).toEqual([3, 8]);
    expect(resolved.scripts.map(({ text }) => text)).toEqual([ORIGINAL]);
    expect(resolved.warnings).toEqual([]);
  });

  it('gives the time of a generator made for `async` to the original function', async () => {
    const files = compiled({ target: ts.ScriptTarget.ES2015 });
    const [folder, code] = [folderWith(files), files['a.js']];
    const helper = { ...tickAtReturn(folder, code, 'step', '(result) {'), at: [6] };
    const generator = tickAtReturn(folder, code, '', '() {\n        const result');
    const resolved = await resolve(profileOf([[helper], [generator]]));
    expect(samplesOf(resolved)).toEqual(['step a.js:6', 'area a.ts:7']);
  });

  it('gives a statement that was joined into one line all its lines', async () => {
    const { code } = transformSync(ORIGINAL, {
      loader: 'ts',
      sourcefile: 'a.js',
      sourcemap: 'inline',
    });
    const tick = { ...tickAtReturn('/app', code), at: [positionOf(code, 'width * height')[0]] };
    const resolved = await resolve(profileOf([[tick]], { texts: { [tick.url]: code } }));
    expect(samplesOf(resolved)).toEqual(['area a.js:4']);
    expect([...resolved.frames.endLine!]).toEqual([6]);
  });

  it('is followed far along a line whose start it does not cover', async () => {
    const padding = `var table = '${'x'.repeat(6000)}';`;
    const original = 'function area(width) { return width; }';
    const { code, map } = transformSync(original, {
      sourcefile: 'a.ts',
      sourcemap: true,
      minifyWhitespace: true,
    });
    const section = { offset: { line: 0, column: padding.length }, map: JSON.parse(map) };
    const url = `data:application/json,${encodeURIComponent(JSON.stringify({ sections: [section] }))}`;
    const text = `${padding}${code}//# sourceMappingURL=${url}`;
    const tick = { url: '/app/a.js', name: 'area', start: positionOf(text, '(width'), at: [1] };
    const resolved = await resolve(profileOf([[tick]], { texts: { [tick.url]: text } }));
    expect(samplesOf(resolved)).toEqual(['area a.ts:1']);
  });

  it("says so when a compiler's own helper is hot", async () => {
    const options = {
      loader: 'ts',
      format: 'cjs',
      sourcefile: 'a.js',
      sourcemap: 'inline',
    } as const;
    const { code } = transformSync(ORIGINAL, options);
    const start = positionOf(code, '() => from[key]');
    const tick = { url: '/app/a.js', name: 'get', start, at: [start[0]] };
    const { warnings } = await resolve(profileOf([[tick]], { texts: { [tick.url]: code } }));
    expect(warnings).toEqual([expect.stringContaining('a compiler added to a.js is hot')]);
  });

  it("gives each file of a bundle its part of the bundle's top level", async () => {
    const folder = folderWith({ 'a.ts': "import './b';\n\nfirst();", 'b.ts': '\nsecond();' });
    const url = join(folder, 'out.js');
    buildSync({
      entryPoints: [join(folder, 'a.ts')],
      outfile: url,
      bundle: true,
      sourcemap: true,
      format: 'cjs',
    });
    const ticks = ['first', 'second'].map((call) => [
      { url, name: '', start: [1, 1], at: [positionOf(readFileSync(url, 'utf8'), call)[0]] },
    ]);
    expect(samplesOf(await resolve(profileOf(ticks)))).toEqual([
      '(top level) > (top level) a.ts:3',
      '(top level) > (top level) b.ts:2',
    ]);
  });

  it('is followed without the original text, under its source root', async () => {
    const map = { ...JSON.parse(compiled()['a.js.map']), sourceRoot: '/built/on/ci' };
    map.sources = ['gone.ts'];
    const resolved = await resolveWith({ 'a.js.map': JSON.stringify(map) });
    expect(samplesOf(resolved)).toEqual(['area gone.ts:7']);
    expect(resolved.scripts[0].file).toBe('/built/on/ci/gone.ts');
  });

  it.each([
    ['orm', 'src/a.ts', 'node_modules/orm/src/a.ts'],
    ['orm', '../src/a.ts', 'node_modules/orm/src/a.ts'],
    ['@db/orm', '../../../src/a.ts', 'node_modules/@db/orm/src/a.ts'],
    ['orm', '/publisher/src/a.ts', 'node_modules/orm/publisher/src/a.ts'],
    ['orm', 'webpack://orm/./src/a.ts', 'node_modules/orm/src/a.ts'],
    ['.vite', '../../src/a.ts', 'src/a.ts'],
  ])('of the package %s puts the source %s at %s', async (name, source, expected) => {
    const files = compiled({ inlineSources: true });
    const map = JSON.stringify({ ...JSON.parse(files['a.js.map']), sources: [source] });
    const project = folderWith({});
    const inPackage = { 'a.js': files['a.js'], 'a.js.map': map };
    const folder = folderWith(inPackage, join(project, 'node_modules', name));
    const { scripts } = await resolve(profileOf([[tickAtReturn(folder, files['a.js'])]]));
    expect(scripts.map(({ file }) => file)).toEqual([join(project, expected)]);
  });

  it('leaves a source in its package on Windows, in whichever letter case', () => {
    const source = 'C:\\app\\node_modules\\orm\\a.ts';
    expect(keptInPackage(source, 'C:\\App\\node_modules\\orm\\a.js')).toBe(source);
  });

  it('moves deoptimisations and machine code along', async () => {
    const files = compiled();
    const tick = tickAtReturn(folderWith(files), files['a.js']);
    const stacks = [tick, { ...tick, url: `${tick.url}/../a.js` }].map((call) => [
      { ...call, at: positionOf(files['a.js'], 'height;') },
    ]);
    const profile = profileOf(stacks, { positions: 'every-frame' });
    profile.deopts.push({ frame: 1, thread: 0, time: 0, reason: 'not a Smi' });
    const bytes = new Uint8Array();
    profile.codes.push({
      function: 1,
      tier: 4,
      architecture: 'x64',
      address: 0,
      bytes,
      ranges: [],
    });
    tracksOf(profile)[0].samples.entryPoint = Int32Array.of(1, -1);
    const { frames, deopts, codes, measurements } = await resolve(profile);
    expect([frames.line[deopts[0].frame], frames.column[deopts[0].frame]]).toEqual([6, 5]);
    expect([codes[0].function, ...measurements[0].tracks[0].samples.entryPoint!]).toEqual([
      0, 0, -1,
    ]);
  });

  it('is read once for a live run', async () => {
    const files = compiled();
    const folder = folderWith(files);
    const tick = tickAtReturn(folder, files['a.js']);
    const profile = profileOf([[tick]], { texts: { [tick.url]: files['a.js'] } });
    const resolver = new SourceResolver({ workspaceFolders: [], live: true });
    await resolver.resolve(profile);
    rmSync(join(folder, 'a.js.map'));
    expect(samplesOf(await resolver.resolve(profile))).toEqual(['area a.ts:7']);
  });
});

describe('heat stays in the generated code, with a warning,', () => {
  const map = JSON.parse(compiled()['a.js.map']);
  const mapWith = (fields: object) => ({ 'a.js.map': JSON.stringify({ ...map, ...fields }) });
  const naming = (url: string) => ({ 'a.js': compiled()['a.js'].replace('a.js.map', url) });
  const farSection = { sections: [{ offset: { line: 1e12, column: 0 }, map }] };

  it.each([
    ['is missing', naming('gone.map'), 'was not found'],
    ['is on a server', naming('https://example.invalid/a.js.map'), 'was not found'],
    ['is a folder', naming('.'), 'was not found'],
    ['is cut off', { 'a.js.map': '{"version":3,"sour' }, 'is damaged'],
    ['is inline and no JSON', naming('data:application/json;base64,AAAA'), 'is damaged'],
    ['has other mappings', mapWith({ mappings: '!?' }), 'is damaged'],
    ['has a section out of reach', { 'a.js.map': JSON.stringify(farSection) }, 'is damaged'],
    ['names the generated file', mapWith({ sources: ['a.js'] }), 'leads back to itself'],
    ['is older than its source', { 'a.ts': `// One.\n// Two.\n${ORIGINAL}` }, 'no longer fits'],
  ])('if the map %s', async (_, changes, warning) => {
    const resolved = await resolveWith(changes);
    expect(samplesOf(resolved)).toEqual([expect.stringMatching(/^area a\.js:\d+$/)]);
    expect(resolved.warnings).toEqual([expect.stringContaining(warning)]);
  });
});

describe('without a map', () => {
  it('minified code gets heat by function', async () => {
    const code = `function a(n){return n}${'b();'.repeat(400)}`;
    const tick = { url: '/a.js', name: 'a', start: [1, 11], at: [1] };
    const resolved = await resolve(profileOf([[tick]], { texts: { '/a.js': code } }));
    expect(samplesOf(resolved)).toEqual(['a a.js:MinifiedCode']);
    expect(resolved.warnings).toEqual([expect.stringContaining('a.js ran minified')]);
  });

  it('code compiled in memory is not shown as its original', async () => {
    const code = compiled({ sourceMap: false })['a.js'];
    const url = join(folderWith({ 'a.ts': ORIGINAL }), 'a.ts');
    const profile = profileOf([[{ ...tickAtReturn('', code), url }]], { texts: { [url]: code } });
    profile.capturedFiles.set(url, ORIGINAL);
    expect((await resolve(profile)).scripts).toEqual([
      { url, file: `${url} (generated)`, text: code },
    ]);
  });
});
