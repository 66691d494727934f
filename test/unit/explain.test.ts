import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeRun } from '../../src/formats/run-file/write-run';
import type { Profile } from '../../src/model/profile';
import { heatline, scratchFolder } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';

const ZOD = '/app/node_modules/zod/index.js';

async function explained(profile: Profile, flags: string[] = []) {
  const cwd = scratchFolder();
  await writeRun({ ...profile, hasOriginalPositions: true }, join(cwd, 'run.heatline'));
  const [text, json] = await Promise.all([
    heatline(['explain', 'run.heatline', ...flags], { cwd }),
    heatline(['explain', 'run.heatline', '--json', ...flags], { cwd }),
  ]);
  expect([text.stderr, json.stderr]).toEqual(['', '']);
  const bytes = Math.max(Buffer.byteLength(text.stdout), Buffer.byteLength(json.stdout));
  return { text: text.stdout, json: JSON.parse(json.stdout), bytes, cwd };
}

test('says what was spent, on which lines, what is doubtful and what to run next', async () => {
  const profile = drawnProfile(
    `
    50 main:2 > parse@${ZOD}
    10 main:2
    30 main:3 > readFileSync@node:fs
    10 (garbage collector)
    25 (idle)`,
    {
      files: { '/app/x.js': 'function main() {\n  check(body);\n  load();\n}\n' },
      run: { collector: 'precise', command: ['node', "it's $HOME.js"] },
    },
  );
  profile.warnings.push('A process was not recorded.');
  const { text, json } = await explained(profile);

  expect(text).toContain('waiting for 25 ms, and busy for 100 ms');
  expect(text).toContain('zod 50%, Node 30%, ');
  expect(text).toContain('60%  /app/x.js:2  (60 ms: zod 50%, this line 10%)\n        check(body);');
  expect(text).toContain('above all readFileSync. 30% of the run is from /app/x.js:3.');
  expect(text).toContain('- A process was not recorded.');
  expect(text).toContain(`heatline compare --against HEAD -- node 'it'"'"'s $HOME.js'`);
  expect(json).toMatchObject({
    totalSamples: 125,
    waitingMs: 25,
    rows: [{ file: '/app/x.js', line: 2, source: 'check(body);', costPercent: 60 }, { line: 3 }],
    findings: [{ kind: 'synchronous-io', percent: 30, line: 3 }],
    warnings: ['A process was not recorded.'],
    next: { command: ['heatline', 'compare', '--against', 'HEAD', '--', 'node', "it's $HOME.js"] },
  });
});

test("another tool's profile, whose command is unknown, leads to its source", async () => {
  const { json } = await explained(drawnProfile('20 main:2'));
  expect(json.next.command).toEqual(['heatline', 'annotate', 'run.heatline', '/app/x.js']);
});

test.each([
  ['annotate', '40 main:2'],
  ['report', `40 parse:1@${ZOD}`],
])('a suggested %s keeps the selection, and runs', async (step, drawing) => {
  const flags = ['--filter', 'self > 1%', '--from', '10', '--source-root', '/old=.'];
  const { json, cwd } = await explained(
    drawnProfile(drawing, { files: { '/app/x.js': 'function main() {\n  work();\n}\n' } }),
    flags,
  );
  const words = json.next.command.slice(1);
  expect(words[0]).toBe(step);
  expect(words.slice(-flags.length)).toEqual(flags);
  expect((await heatline(words, { cwd })).stdout).toContain('30 ms');
});

test.each([{ cutShort: 'stopped' }, { exitCode: 1 }] as const)(
  'after %j, no comparison is suggested',
  async (ending) => {
    const run = { collector: 'precise', command: ['node', 'server.js'], ...ending };
    const { json } = await explained(drawnProfile('20 main:2', { run }));
    expect(json.next.command[1]).toBe('annotate');
  },
);

test('a program that was mostly idle leads to its waits', async () => {
  const run = { collector: 'precise', command: ['node', 'x.js'] };
  const { json } = await explained(drawnProfile('20 main:2\n900 (idle)', { run }));
  expect(json.next.command.join(' ')).toBe('heatline record --measure waits -- node x.js');
});

test.each([
  ['300 main:2\n300 main:3\n400 (idle)', 'record --measure waits'],
  ['600 main:2\n400 (idle)', 'compare'],
  ['300 main:2\n300 main:3\n[worker]\n600 (idle)', 'compare'],
])('waits come next if they outweigh every line: %j', async (drawing, step) => {
  const run = { collector: 'precise', command: ['node', 'x.js'] };
  const { json } = await explained(drawnProfile(drawing, { run }));
  expect(json.next.command.join(' ')).toContain(`heatline ${step}`);
});

test("React's development build leads to a run without it, not to the line that called it", async () => {
  const run = { collector: 'precise', command: ['node', 'x.js'] };
  const drawing = '80 main:2 > createElement@/app/node_modules/react/cjs/react.development.js';
  const { json } = await explained(drawnProfile(drawing, { run }));
  expect(json.next).toEqual({
    why: expect.stringContaining('Set NODE_ENV to "production"'),
    command: ['heatline', 'record', '--', 'node', 'x.js'],
  });
});

test("the recording's own work is not passed off as the program's", async () => {
  const { text } = await explained(drawnProfile('70 main:2\n20 (profiler)\n10 (program)'));
  expect(text).toContain('recording this run 20%, V8 and other native work 10%');
});

test('cost without a line is listed by function', async () => {
  const { text, json } = await explained(drawnProfile('10 main:2\n90 main:2 > parse#7:?'));
  expect(text).toContain('90%  /app/x.js:7  (90 ms in parse: inlined code, line unknown)');
  expect(json.unplaced).toMatchObject([{ line: 7, costPercent: 90 }]);
});

test.each([
  ['0 main:2', [], 'heatline record --interval 100 -- node x.js'],
  ['20 main:2', ['--from', '50'], 'heatline report'],
])(
  'only a run that is empty as a whole leads to denser samples: %j',
  async (drawing, flags, next) => {
    const run = {
      collector: 'precise',
      command: ['node', 'x.js'],
      nodeVersion: 'v24.1.0',
      intervalMicroseconds: 1000,
    };
    const { json } = await explained(drawnProfile(drawing, { run }), flags);
    expect(json.next.command.join(' ')).toContain(next);
  },
);

test('a run with no own line leads to its call tree', async () => {
  const { json } = await explained(drawnProfile(`300 parse:1@${ZOD}`));
  expect(json.warnings).toEqual([expect.stringContaining('the work was done in dependencies')]);
  expect(json.next.command).toContain('tree');
});

test.each(['x', '語', '\u001b'])('stays under 4 kB with endless %j', async (letter) => {
  const long = letter.repeat(3000);
  const lines = Array.from({ length: 40 }, (_, line) => line + 1);
  const drawing = lines.map((line) => `20 main:${line} > f@/node_modules/${long}${line}/i.js`);
  const profile = drawnProfile(drawing.join('\n'), {
    files: { [`/app/${long}.js`]: `${long}\n`.repeat(40) },
    run: { collector: 'precise', title: long, command: ['node', long] },
  });
  profile.warnings.push(...lines.map((line) => `${line} ${long}`));
  const { text, bytes } = await explained(profile);
  expect(bytes).toBeLessThanOrEqual(4000);
  expect(text).toMatch(/gives \d+ more cautions/);
  expect(text).not.toContain('\u001b');
});
