import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { InputError } from '../../../src/model/input-error';
import { FunctionKind } from '../../../src/model/profile';
import { heatline, report, reportIn, ROOT, scratchFolder } from '../../support/cli';
import { APP, callFrame, changedProfile, CLEAN_COUNTS, cleanProfile, fileOf } from './support';
import { headProfile, leafLine, milliseconds, read, sums } from './support';
import { tracksOf } from '../../support/tracks';

const text = JSON.stringify(cleanProfile());
const reversedKeys = (_: string, value: object) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
const withUrl = (url: string) =>
  changedProfile(({ nodes }) => nodes.slice(1).forEach((node) => (node.callFrame.url = url)));

function deepRecursion(depth: number) {
  const [root, a, b] = cleanProfile().nodes;
  const outer = Array.from({ length: depth }, (_, level) => ({
    id: level + 4,
    callFrame: (level % 2 ? b : a).callFrame,
    children: [level + 1 < depth ? level + 5 : 2],
  }));
  return { ...cleanProfile(), nodes: [{ ...root, children: [4] }, ...outer, a, b] };
}

const SAME_AS_CLEAN = {
  'pretty, with CRLF and other key order': JSON.stringify(
    cleanProfile(),
    reversedKeys,
    2,
  ).replaceAll('\n', '\r\n'),
  'a byte order mark': `\ufeff${text}`,
  gzip: gzipSync(text),
  'gzip twice': gzipSync(gzipSync(text)),
  'gzip in two members': Buffer.concat(
    [text.slice(0, 99), text.slice(99)].map((part) => gzipSync(part)),
  ),
  "the inspector's whole reply": { id: 3, result: { profile: cleanProfile() } },
  'a late sample': changedProfile(({ timeDeltas }) => timeDeltas.splice(10, 3, 2000, -1000, 2000)),
  'children before parents': changedProfile(({ nodes }) => nodes.reverse()),
  'ids far apart': text.replace(/(?<="id":|[[,])3(?=[,\]])/g, '2000000000'),
  'nulls for what is absent': text.replace('"hitCount":0', '"hitCount":null,"positionTicks":null'),
  "VS Code's annotations": {
    ...changedProfile(({ nodes }) => {
      Object.assign(nodes[1], { locationId: 1 });
      Object.assign(nodes[1].positionTicks![0], { startLocationId: 2, endLocationId: 3 });
    }),
    $vscode: { rootPath: '/app', locations: [{ callFrame: callFrame('a'), locations: [] }] },
  },
};

const REFUSED = {
  'an empty file': ['', /is empty/],
  'other JSON': ['{"name":"app","version":"1.0.0"}', /JSON but not a profile/],
  'a list of records': ['[{"name":"x","args":1}]', /JSON but not a profile/],
  prose: ['Hello, world', /not a profile that Heatline reads; it opens these/],
  'UTF-16': [Buffer.from(`\ufeff${text}`, 'utf16le'), /UTF-16/],
  'UTF-16, big-endian and unmarked': [Buffer.from(text, 'utf16le').swap16(), /UTF-16/],
  'a cycle': [changedProfile(({ nodes }) => (nodes[2].children = [2])), /cycle/],
  'a node that calls itself': [
    changedProfile(({ nodes }) => (nodes[0].children = [1, 2])),
    /cycle/,
  ],
  'two callers': [changedProfile(({ nodes }) => (nodes[0].children = [2, 3])), /two callers/],
  'one id twice': [changedProfile(({ nodes }) => (nodes[2].id = 2)), /two nodes with the id 2/],
  'a cut before any sample': [text.slice(0, 150), /incomplete/],
  'a cut in the header of its gzip': [gzipSync(text).subarray(0, 12), /incomplete/],
  'a log that is cut off early': ['v8-version,11,3,244,8,0\ncode-crea', /cut off.*copy/],
  'a cut-off heap profile': ['{"head":{"callFrame":{},"selfSize":0', /heap profile/],
  'a heap snapshot': ['{"snapshot":{},"nodes":[1,2]}', /heap snapshot/],
  'a trace without samples': ['{"traceEvents":[{"ph":"X"}]}', /trace without samples/],
  'gzip with a wrong checksum': [gzipSync(text).fill(0, gzipSync(text).length - 8), /gzip/],
} as const;

test.each(Object.entries(SAME_AS_CLEAN))('%s gives the clean result', async (_, content) => {
  const profile = await read(content);
  expect(sums(profile)).toEqual(CLEAN_COUNTS);
  expect(milliseconds(profile)).toEqual(CLEAN_COUNTS);
  expect(profile.warnings).toEqual([]);
});

test.each(Object.entries(REFUSED))('%s is refused by its cause', async (_, [content, cause]) => {
  const error = await read(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(cause);
});

describe('time', () => {
  test.each([1, 500])('a sample that is %i places late gives no negative time', async (places) => {
    const samples = Array(1000).fill(2).with(600, 3);
    const timeDeltas = Array(1000).fill(1000);
    timeDeltas.splice(600, 2, 500 - 1000 * places, 1500 + 1000 * places);
    const profile = await read({ ...cleanProfile(), samples, timeDeltas, endTime: 3e6 });
    const { values, stack } = tracksOf(profile)[0].samples;
    expect(Math.min(...values[0]!)).toBe(0.5);
    expect(leafLine(profile, stack[600 - places])).toBe('b:11');
  });

  test('hit counts alone give counts and times, but no timeline', async () => {
    const profile = await read({ ...cleanProfile(), samples: undefined, timeDeltas: undefined });
    expect([sums(profile), milliseconds(profile)]).toEqual([CLEAN_COUNTS, CLEAN_COUNTS]);
    expect(profile.measurements[0].knows.time).toBe(false);
  });

  test('samples without deltas are spread over the run, and it says so', async () => {
    const profile = await read({ ...cleanProfile(), timeDeltas: undefined });
    expect(milliseconds(profile)).toEqual(CLEAN_COUNTS);
    expect(profile.warnings.join()).toContain('estimated');
  });

  test('no time is made up where there is none', async () => {
    const { nodes, samples } = cleanProfile();
    const profile = await read({ nodes, samples });
    expect(tracksOf(profile)[0].samples).toMatchObject({ length: 90, time: null });
    expect(profile.measurements[0].metrics).toMatchObject([{ name: 'samples', unit: 'count' }]);
  });

  test('a file that is cut off before its times is reported by its counts', async () => {
    const path = fileOf(text.slice(0, text.indexOf('"startTime"')));
    expect(await report(path, 'functions')).toMatchObject({
      totalSamples: 90,
      rows: [{ selfSamples: 60, selfMs: null }, { selfSamples: 30 }],
    });
    const { warnings } = await readProfile([path, fileOf(cleanProfile())]);
    expect(warnings.join()).toMatch(/The samples of profile have no times/);
  });
});

describe('damage', () => {
  test.each([
    ['in the deltas', text.slice(0, -150)],
    ['in the samples', text.slice(0, text.indexOf('"samples"') + 50)],
    ['after the nodes', text.slice(0, text.indexOf('"startTime"'))],
    ['in its gzip', gzipSync(text, { level: 0 }).subarray(0, -150)],
  ])('a file cut off %s keeps its counts, with a warning', async (_, content) => {
    const profile = await read(content);
    expect(sums(profile)).toEqual(CLEAN_COUNTS);
    expect(profile.warnings.filter((warning) => warning.includes('incomplete'))).toHaveLength(1);
  });

  test('a node that no other calls keeps its samples, with a warning', async () => {
    const profile = await read(changedProfile(({ nodes }) => (nodes[1].children = [])));
    expect(sums(profile)).toEqual({ 'a:3': 30, 'b:11': 60 });
    expect(profile.warnings.join()).toContain('no caller');
  });

  test('a second profile after the first is not passed over in silence', async () => {
    expect((await read(text + text)).warnings.join()).toContain(`damaged at byte ${text.length}`);
  });

  test("a sample of an unknown node does not add to its neighbour's time", async () => {
    const profile = await read(changedProfile(({ samples }) => (samples[40] = 999)));
    expect(milliseconds(profile)).toEqual({ 'a:3': 30, 'a > b:11': 59, '(unknown)': 1 });
    expect(profile.warnings.join()).toContain('1 of its samples');
  });
});

describe('functions', () => {
  test("get their kind and script, and old Node's scripts their scheme", async () => {
    const frames = [
      ...['(idle)', '(program)', '(garbage collector)', 'parse'].map((name) => callFrame(name)),
      ...['7', '8'].map((scriptId) => ({ ...callFrame('evaluated', 0), scriptId })),
      ...['fs.js', 'internal/util.js', 'bootstrap_node.js', 'mine.js'].map((url) =>
        callFrame('f', 0, url),
      ),
      callFrame('$add', 0, 'wasm://wasm/0a1b'),
    ];
    const nodes = frames.map((frame, id) => ({ id, callFrame: frame, hitCount: 1 }));
    const { functions, scripts } = await read({ nodes });
    const { Idle, Program, GarbageCollector, Native, JavaScript, WebAssembly } = FunctionKind;
    const kinds = [Idle, Program, GarbageCollector, Native, ...Array(6).fill(JavaScript)];
    expect([...functions.kind]).toEqual([...kinds, WebAssembly]);
    expect(scripts.map(({ url }) => url).join()).toBe(
      ',,node:fs,node:internal/util,node:bootstrap_node,mine.js,wasm://wasm/0a1b',
    );
  });

  test("a bare name beside `node:` scripts is the program's own", async () => {
    const profile = withUrl('util.js');
    profile.nodes[1].callFrame.url = 'node:vm';
    expect((await read(profile)).scripts).toEqual([{ url: 'node:vm' }, { url: 'util.js' }]);
  });
});

describe('the old head form', () => {
  test.each([
    ['with timestamps', headProfile()],
    ['with hit counts only', { ...headProfile(), samples: undefined, timestamps: undefined }],
  ])('opens %s', async (_, content) => {
    const profile = await read(content);
    expect(milliseconds(profile)).toEqual({ a: 30, 'a > b': 60 });
    expect([...profile.functions.line].sort()).toEqual([10, 2]);
    expect(profile.measurements[0].knows.positions).toBe('function');
  });

  test('may be deeper than any stack', async () => {
    const open = `{"functionName":"a","url":"${APP}","hitCount":1,"children":[`;
    const profile = await read(`{"head":${open.repeat(30_000)}${']}'.repeat(30_000)}}`);
    expect(sums(profile, leafLine)).toEqual({ 'a:0': 30_000 });
  });
});

describe('heatline report', () => {
  const rowsOf = async (content: unknown, view: string, cwd?: string) =>
    (await (cwd ? reportIn(cwd, fileOf(content), view) : report(fileOf(content), view))).rows;

  test('counts recursion once, 20,000 calls deep', async () => {
    expect(await rowsOf(deepRecursion(20_000), 'functions')).toMatchObject([
      { name: 'b', selfSamples: 60, totalSamples: 90 },
      { name: 'a', selfSamples: 30, totalSamples: 90 },
    ]);
  });

  test('keeps the times of a three-hour run', async () => {
    const long = changedProfile((profile) => {
      profile.timeDeltas = profile.timeDeltas.map((delta) => delta * 120_000);
      profile.endTime = profile.startTime + 90 * 120e6;
    });
    expect((await rowsOf(long, 'functions'))[0]).toMatchObject({ name: 'b', selfMs: 7_200_000 });
  });

  test.each([
    ['line 0', changedProfile(({ nodes }) => (nodes[1].positionTicks = [{ line: 0, ticks: 30 }]))],
    ['wasm', changedProfile(({ nodes }) => (nodes[1].callFrame = callFrame('a', 0, 'wasm://w')))],
  ])('has a function but no line for %s', async (_, content) => {
    expect(await rowsOf(content, 'lines')).toMatchObject([{ line: 11, selfSamples: 60 }]);
    expect((await rowsOf(content, 'functions'))[1]).toMatchObject({ name: 'a', selfSamples: 30 });
  });

  // Made with "Debug: Take Performance Profile"; only its folder was renamed.
  test("opens a recording of VS Code's debugger", async () => {
    const path = join(ROOT, 'test', 'fixtures', 'vscode-debugger', 'spin.cpuprofile.gz');
    const { totalSamples, warnings, rows } = await report(path, 'lines');
    expect({ totalSamples, warnings }).toEqual({ totalSamples: 2573, warnings: [] });
    // The node has 2,562 samples, for 2,498 and 63 ticks.
    expect(rows.slice(0, 2)).toMatchObject([
      { name: 'spin', file: '/app/app.js', line: 4, selfSamples: 2499 },
      { name: 'spin', file: '/app/app.js', line: 3, selfSamples: 63 },
    ]);
  });

  test('decodes a URL', async () => {
    const [row] = await rowsOf(withUrl('file:///app/my%20caf%C3%A9/x.js?v=2'), 'lines');
    expect(row.file).toBe('/app/my café/x.js');
  });

  test("matches a Windows path to the workspace, as the program's own code", async () => {
    const workspace = join(scratchFolder(), 'app');
    mkdirSync(workspace);
    const body = '  spin();\n';
    const source = `\nfunction a() {\n${body.repeat(6)}}\nfunction b() {\n${body}}\n`;
    writeFileSync(join(workspace, 'x.js'), source);
    const [row] = await rowsOf(withUrl('C:\\Users\\Some One\\app\\x.js'), 'functions', workspace);
    expect(row).toMatchObject({ name: 'b', file: join(workspace, 'x.js'), category: 'own' });
  });

  test.each(['a cycle', 'an empty file', 'other JSON'] as const)(
    'answers %s with one sentence and status 2',
    async (name) => {
      const [content, cause] = REFUSED[name];
      const { status, stdout, stderr } = await heatline(['report', fileOf(content)]);
      expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
      expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(cause)]);
    },
  );
});
