import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { locationOfUrl, resolveLocation } from '../../../src/sources/paths/locations';
import { deriveSourceRoot } from '../../../src/sources/paths/source-roots';
import { scratchFolder } from '../../support/cli';
import { folderWith, profileOf, resolve, samplesOf } from './support';

const CODE = 'function a(n) {\n  return n + 1;\n}\n';
const tickIn = (url: string) => [{ url, name: 'a', start: [1, 11], at: [2] }];

async function scriptFor(url: string, workspace?: string, roots = {}) {
  return (await resolve(profileOf([tickIn(url)]), workspace, roots)).scripts[0];
}

describe('locations', () => {
  it.each([
    ['file:///app/my%20caf%C3%A9/x.js?v=2#a', '/app/my café/x.js'],
    ['file:///app/100%/x.js', '/app/100%/x.js'],
    ['/app/a%20b/x.js', '/app/a%20b/x.js'],
    ['file:///c%3A/Some%20One/x.js', 'C:\\Some One\\x.js'],
    ['c:/app/x.js', 'C:\\app\\x.js'],
    ['file://server/share/x.js', '\\\\server\\share\\x.js'],
    ['node:fs', 'node:fs'],
  ])('%s is %s', (url, location) => {
    expect(locationOfUrl(url)).toBe(location);
  });

  it.each([
    ['../src/a.ts', 'C:\\app\\dist\\a.js', 'C:\\app\\src\\a.ts'],
    ['..\\src\\a.ts', '/app/dist/a.js', '/app/src/a.ts'],
    ['../src/a.ts', 'http://localhost/dist/a.js', 'http://localhost/src/a.ts'],
  ])('%s from %s is %s', (reference, base, location) => {
    expect(resolveLocation(reference, base)).toBe(location);
  });
});

describe('a file from another machine', () => {
  it.each([
    'file:///app/src/x.js?t=1',
    'C:\\Users\\Some One\\app\\SRC\\X.js',
    'http://localhost:3000/src/x.js?v=1',
    'src/x.js',
  ])('is matched by the longest suffix of %s', async (url) => {
    const folder = folderWith({ 'src/x.js': CODE, 'test/x.js': CODE });
    const path = join(folder, 'src', 'x.js');
    expect(await scriptFor(url, folder)).toMatchObject({ file: path, localPath: path, text: CODE });
  });

  it('is matched by a base name alone', async () => {
    const folder = folderWith({ 'src/x.js': CODE });
    expect((await scriptFor('x.js', folder)).localPath).toBe(join(folder, 'src', 'x.js'));
  });

  it('is asked about if two files match, and the answer settles its neighbours', async () => {
    const names = ['api/src/x.js', 'web/src/x.js', 'api/y.js', 'web/y.js'];
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, CODE])));
    const paths = names.map((name) => join(folder, name));
    const { scripts, warnings } = await resolve(profileOf([tickIn('/app/src/x.js')]), folder);
    expect(scripts).toEqual([
      { url: '/app/src/x.js', file: '/app/src/x.js', candidates: paths.slice(0, 2) },
    ]);
    expect(warnings).toEqual([expect.stringContaining('Several files in the workspace match')]);

    const { recorded, local } = deriveSourceRoot('/app/src/x.js', paths[1]);
    expect([recorded, local]).toEqual(['/app', join(folder, 'web')]);
    expect((await scriptFor('/app/y.js', folder, { [recorded]: local })).localPath).toBe(paths[3]);
  });

  it.each([
    'x.js',
    'C:\\x.js',
    'C:\\app\\src\\x.js',
    'webpack://demo/./src/x.js',
    'http://localhost/my%20app/src/x.js?from=/a',
    '/src/x.js',
  ])('follows the root that was derived for %s', async (file) => {
    const folder = folderWith({ 'a/src/x.js': CODE, 'b/src/x.js': CODE });
    const chosen = join(folder, 'b', 'src', 'x.js');
    const { recorded, local } = deriveSourceRoot(file, chosen);
    const saved = profileOf([tickIn(file)]);
    saved.hasOriginalPositions = true;
    saved.scripts[0].file = file;
    const { scripts } = await resolve(saved, folder, { [recorded]: local });
    expect(scripts[0]).toMatchObject({ file, localPath: chosen });
  });

  it('takes a root relative to the workspace, on whole folder names only', async () => {
    const folder = folderWith({ 'api/x.js': CODE, 'web/x.js': CODE });
    const roots = { '/app/': 'api' };
    expect((await scriptFor('/app/x.js', folder, roots)).localPath).toBe(join(folder, 'api/x.js'));
    expect((await scriptFor('/apple/x.js', folder, roots)).localPath).toBeUndefined();
  });

  it("finds a package from pnpm's store, and never takes it for own code", async () => {
    const folder = folderWith({ 'node_modules/p/x.js': CODE, 'q/x.js': CODE });
    const inStore = (name: string) => `/app/node_modules/.pnpm/${name}@1/node_modules/${name}/x.js`;
    const found = await scriptFor(inStore('p'), folder);
    expect(found.localPath).toBe(join(folder, 'node_modules', 'p', 'x.js'));
    expect((await scriptFor(inStore('q'), folder)).localPath).toBeUndefined();
  });

  it('is not taken for a namesake with other code', async () => {
    const folder = folderWith({ 'tools/x.js': '// Something else.\n// Entirely.\n' });
    expect(await scriptFor('/app/src/x.js', folder)).toEqual({
      url: '/app/src/x.js',
      file: '/app/src/x.js',
    });
    const stored = profileOf([tickIn('/app/x.js')], { texts: { '/app/x.js': CODE } });
    expect((await resolve(stored, folder)).scripts[0].localPath).toBeUndefined();
  });

  it("is not taken for one of an old Node's own, which have bare names", async () => {
    const folder = folderWith({ 'events.js': '// Our own events.\n' });
    expect(await scriptFor('events.js', folder)).toEqual({ url: 'events.js', file: 'events.js' });
  });

  it('keeps its recorded path and text in a stored run, whose text settles a tie', async () => {
    const folder = folderWith({ 'a/src/x.js': `${CODE}more();`, 'b/src/x.js': CODE });
    const stored = profileOf([tickIn('/app/src/x.js')], { texts: { '/app/src/x.js': CODE } });
    expect((await resolve(stored, folder)).scripts[0]).toMatchObject({
      file: '/app/src/x.js',
      localPath: join(folder, 'b', 'src', 'x.js'),
    });
  });
});

describe('a file on this machine', () => {
  it('is known by the link through which the workspace was opened', async () => {
    const [real, link] = [folderWith({ 'x.js': CODE }), join(scratchFolder(), 'link')];
    symlinkSync(real, link, 'junction');
    expect((await scriptFor(join(real, 'x.js'), link)).localPath).toBe(join(link, 'x.js'));
  });

  it('is one script under any URL', async () => {
    const path = join(folderWith({ 'x.js': CODE }), 'x.js');
    const urls = [path, pathToFileURL(path).href, `${pathToFileURL(path)}?again`];
    const { scripts, functions } = await resolve(profileOf(urls.map(tickIn)));
    expect([scripts.length, functions.name]).toEqual([1, ['a']]);
  });

  it('is not replaced by a namesake once it is deleted', async () => {
    const folder = folderWith({ 'b/src/x.js': CODE });
    expect((await scriptFor(join(folder, 'a', 'src', 'x.js'), folder)).localPath).toBeUndefined();
  });

  it('is not read for a stored run', async () => {
    const path = join(folderWith({ 'x.js': CODE }), 'x.js');
    const { scripts } = await resolve(profileOf([tickIn(path)], { texts: {} }));
    expect(scripts).toEqual([{ url: path, file: path, localPath: path }]);
  });

  it.each([
    ['', []],
    ['\n', [expect.stringContaining('x.js is not what ran')]],
  ])(
    'is checked without parsing if it is a huge dependency in a log (edit: %j)',
    async (edit, warnings) => {
      const name = join('node_modules', 'p', 'x.js');
      const url = join(folderWith({ [name]: `${edit}\n${CODE}//${'x'.repeat(2_000_000)}` }), name);
      const profile = profileOf([[{ url, name: 'a', start: [2, 11] }]], { positions: 'function' });
      const resolved = await resolve(profile);
      expect(resolved.warnings).toEqual(warnings);
      expect(resolved.functions.endLine[0]).toBe(0);
    },
  );

  it('gets heat by function, and a warning, if it was edited after an imported profile', async () => {
    const path = join(folderWith({ 'x.js': `// One.\n// Two.\n${CODE}` }), 'x.js');
    const resolved = await resolve(profileOf([tickIn(path)]));
    expect(samplesOf(resolved)).toEqual(['a x.js:ChangedSource']);
    expect(resolved.functions.line[0]).toBe(3);
    expect(resolved.warnings).toEqual([expect.stringContaining('x.js is not what ran')]);
  });
});

describe('code without a file', () => {
  it('gets a name of its own', async () => {
    const urls = ['', 'evalmachine.<anonymous>', 'data:text/javascript,1', 'wasm://wasm/0a1b'];
    const profile = profileOf(urls.map(tickIn), { texts: { '': CODE } });
    profile.scripts.push({ url: '', text: `${CODE}//` });
    profile.functions.script[3] = 4;
    const { scripts } = await resolve(profile, folderWith({ '0a1b': '' }));
    expect(scripts.map(({ file }) => file)).toEqual(['(eval)', urls[1], '(data URL)', '(eval) #2']);
  });

  it('has a top level, and no other names, without its text', async () => {
    const calls = [
      [1, 1],
      [5, 9],
    ].map((start) => ({ url: 'node:fs', name: '', start }));
    expect((await resolve(profileOf([calls]))).functions.name).toEqual(['(top level)', '']);
  });
});
