import { describe, expect, it } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { FunctionKind, type Profile, type RunInfo } from '../../../src/model/profile';
import { positionOf, profileOf, resolve, type Call } from './support';

const APP = '/app/app.js';
const HEADER = `const { z } = require('zod');
const _ = require('lodash');
const { marked } = require('marked');
const { readFileSync: read } = require('node:fs');
const schema = z.object({});
function helper(text) {
  return schema.parse(text);
}
function handler(input, callback) {
`;
const FIRST_LINE = 10;

const inPackage = (packageName: string, name: string): Call => ({
  url: `/app/node_modules/${packageName}/index.js`,
  name,
  start: [5, 1],
});

/** The statement of the handler on which a call of `callee` is inferred, counted from 0. */
async function inferred(statements: string[], callee: Call, run?: RunInfo) {
  const text = `${HEADER}${statements.join('\n')}\n}\n`;
  const handler = { url: APP, name: 'handler', start: positionOf(text, '(input') };
  const profile = profileOf([[handler, callee]], { texts: { [APP]: text }, run });
  if (callee.url === '') {
    makeNative(profile, callee.name);
  }
  const { rows } = new ProfileViews(await resolve(profile)).view('ownLines', {}, {});
  rows.forEach((row) => expect(row).toMatchObject({ inferred: true, self: { value: 0 } }));
  return rows.length > 0 ? rows[0].line - FIRST_LINE : undefined;
}

function makeNative({ functions }: Profile, name: string) {
  functions.kind[functions.name.indexOf(name)] = FunctionKind.Native;
  functions.script[functions.name.indexOf(name)] = -1;
}

describe('the line of a call that the inspector did not record', () => {
  const zodParse = inPackage('zod', 'inst.parse');
  const sort = { url: '', name: 'sort', start: [0, 0] };

  it.each<[string, string[], Call, number]>([
    ['by name', ['_.uniq(input);', '_.cloneDeep(input);'], inPackage('lodash', 'cloneDeep'), 1],
    ['past a global of that name', ['JSON.parse(input);', 'schema.parse(input);'], zodParse, 1],
    [
      'by the imported name',
      ['input.x();', 'read(input);'],
      { url: 'node:fs', name: 'readFileSync', start: [5, 1] },
      1,
    ],
    [
      'by package',
      ['schema.parse(input);', 'input.push(1);', 'marked.parse(input);'],
      inPackage('marked', ''),
      2,
    ],
    [
      'of a function that is passed on',
      ['input.sort();', 'input.map(_.trim);'],
      inPackage('lodash', 'trim'),
      1,
    ],
    ['of a method in a chain', ['input', '.slice()', '.sort();'], sort, 2],
  ])('is inferred %s', async (_, statements, callee, expected) => {
    expect(await inferred(statements, callee)).toBe(expected);
  });

  it.each<[string, string[], Call]>([
    ['two calls have its name', ['schema.parse(1);', 'schema.parse(2);'], zodParse],
    ['a variable may hold it', ['schema.parse(1);', 'callback();'], zodParse],
    ['a computed member may be it', ['schema.parse(1);', 'input[callback]();'], zodParse],
    [
      'two calls go to its package',
      ['_.groupBy(input);', '_.keyBy(input);'],
      inPackage('lodash', ''),
    ],
    [
      'a method of unknown origin may be it',
      ['_.groupBy(input);', 'input.run();'],
      inPackage('lodash', ''),
    ],
    ['it is a getter', ['_.uniq(input);', 'input.size;'], inPackage('lodash', 'get size')],
    ['only an own function is called', ['helper(input);', 'input.x = 1;'], zodParse],
    ['no call has the name of a builtin', ['input.slice();'], sort],
  ])('is not inferred if %s', async (_, statements, callee) => {
    expect(await inferred(statements, callee)).toBeUndefined();
  });

  it('is not inferred where Maglev may have inlined an own function with the same call', async () => {
    const statements = ['helper(input);', 'schema.parse(input);'];
    expect(await inferred(statements, zodParse, { nodeVersion: 'v26.0.0' })).toBe(1);
    expect(await inferred(statements, zodParse, { nodeVersion: 'v24.0.0' })).toBeUndefined();
  });
});

describe('threads of different kinds', () => {
  const text = 'function spin() {\n  for (;;);\n}\n';

  async function linesWith(...kinds: object[]) {
    const call = { url: APP, name: 'spin', start: [1, 14], at: [1] };
    const profile = profileOf([[call], [call]], { texts: { [APP]: text } });
    const [measurement] = profile.measurements;
    profile.threads = kinds.map((kind) => ({ ...profile.threads[0], ...kind }));
    measurement.tracks = kinds.map((_, thread) => ({ ...measurement.tracks[0], thread }));
    const views = new ProfileViews(await resolve(profile));
    return kinds.map((_, thread) => views.view('lines', { threads: [thread] }, {}).rows.length);
  }

  it("each have their own Node's faults, in whichever order they started", async () => {
    const [node20, node24] = [{ nodeVersion: 'v20.0.0' }, { nodeVersion: 'v24.0.0' }];
    expect(await linesWith(node20, node24, node20)).toEqual([1, 0, 1]);
    expect(await linesWith(node24, node20)).toEqual([0, 1]);
  });

  it('do not weaken one another', async () => {
    const call = { url: APP, name: 'spin', start: [1, 14], at: [2, 3] };
    const profile = profileOf([[call]], { texts: { [APP]: text }, positions: 'function' });
    const [measurement] = profile.measurements;
    const [track] = measurement.tracks;
    profile.threads.push(profile.threads[0]);
    measurement.tracks = [
      { ...track, knows: { ...track.knows, positions: 'every-frame' } },
      { ...track, thread: 1 },
    ];
    const views = new ProfileViews(await resolve(profile));

    const exact = views.view('lines', { threads: [0] }, {});
    expect(exact.rows).toMatchObject([{ line: 2, total: { samples: 1 } }]);
    expect(exact.basis.notes).toEqual([]);
    expect(views.view('lines', {}, {}).basis.notes[0]).toMatch(/^A part of this profile/);
  });
});
