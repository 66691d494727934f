import { describe, expect, test } from 'vitest';
import { v8LogFormat } from '../../../src/formats/v8-log/v8-log-format';
import { FunctionKind, LineGap, Tier, VmState, type Profile } from '../../../src/model/profile';
import {
  builtin,
  bytesOf,
  code,
  describeFrame,
  NODE_20,
  NODE_24,
  NODE_26,
  positions,
  readChunks,
  readRecords,
  script,
  stacksOf,
  tick,
} from './support';
import { tracksOf } from '../../support/tracks';

// Every line of both scripts is ten characters long, so offset 23 is line 3, column 4.
const TEXT = '123456789\n'.repeat(9);
const [MAIN, OUTER, INNER, BUILTIN, HANDLER] = [0x1000, 0x2000, 0x3000, 0x4000, 0x5000];
const PROGRAM = [
  builtin(BUILTIN, 'LoadIC'),
  builtin(HANDLER, 'Add', 'BytecodeHandler'),
  code(MAIN, 'main /app.js:1:1', '~'),
  script(1, '/app.js', TEXT),
  positions(MAIN, 1, 0, 'C0O10C8O20,,'),
  code(INNER, 'inner /lib.js:2:1', '*', 0xabc),
  script(2, '/lib.js', TEXT),
  positions(INNER, 2, 10, 'C4O22C200O10,,'),
  code(OUTER, 'outer /app.js:4:1'),
  positions(OUTER, 1, 30, 'C8O41C16O23I0C32O52C200O30,F0O44,S0xabc'),
];
const read = (...records: string[]) => readRecords([NODE_24, ...PROGRAM, ...records]);
const leafOf = ({ measurements, stacks }: Profile, row = 0) =>
  stacks.frame[measurements[0].tracks[0].samples.stack[row]];

describe('positions', () => {
  test('every frame has its line and column, through the inline stack', async () => {
    const profile = await read(tick(1, [OUTER + 16, MAIN + 8]));
    expect(stacksOf(profile)).toEqual(['main /app.js:3:1 > outer /app.js:5:5 > inner /lib.js:3:4']);
    expect(profile.measurements[0].knows).toMatchObject({
      positions: 'every-frame',
      vmStates: true,
    });
    expect(profile.warnings).toEqual([]);
  });

  test('a return address belongs to the call before it, but not in bytecode', async () => {
    const profile = await read(tick(1, [INNER + 4, OUTER + 16, MAIN + 8]));
    expect(stacksOf(profile)).toEqual(['main /app.js:3:1 > outer /app.js:5:2 > inner /lib.js:3:3']);
  });

  test("optimised code from its last position on has no line, but TurboFan's calls there do", async () => {
    const MAGLEV = 0x6000;
    const profile = await read(
      code(MAGLEV, 'warm /app.js:7:1', '+'),
      positions(MAGLEV, 1, 60, 'C0O70C200O80,,'),
      tick(1, [OUTER + 210]),
      tick(2, [BUILTIN, OUTER + 210]),
      tick(3, [INNER + 4, OUTER + 210]),
      tick(4, [INNER + 4, MAGLEV + 210]),
    );
    expect(stacksOf(profile)).toEqual([
      'outer /app.js:0:0',
      'outer /app.js:0:0',
      'outer /app.js:4:1 > inner /lib.js:3:3',
      'warm /app.js:0:0 > inner /lib.js:3:3',
    ]);
    expect(profile.frames.lineGap[leafOf(profile)]).toBe(LineGap.OutOfLineCode);
  });

  test('code before the first position belongs to the head of its function', async () => {
    const profile = await read(tick(1, [OUTER + 1]), tick(2, [0x9, MAIN - 1]));
    expect(stacksOf(profile)).toEqual(['outer /app.js:4:1', 'main /app.js:1:1']);
  });

  test('a function that inlined itself is there twice', async () => {
    const recursive = [
      code(0x6000, 'f /app.js:1:1'),
      positions(0x6000, 1, 0, 'C0O20I0C200O0,FO10,'),
    ];
    const profile = await read(...recursive, tick(1, [0x6000]));
    expect(stacksOf(profile)).toEqual(['f /app.js:2:1 > f /app.js:3:1']);
  });

  test.each([
    ['an unknown function', 'C0O20I0,F0O10,S0xdead'],
    ['a cycle', 'C0O20I0,FO10I0,'],
  ])('an inline stack with %s gives no line', async (_, tables) => {
    const withLastRow = tables.replace(',', 'C200O0,');
    const broken = [code(0x6000, 'f /app.js:1:1'), positions(0x6000, 1, 0, withLastRow)];
    const profile = await read(...broken, tick(1, [0x6000]));
    expect(stacksOf(profile)).toEqual(['f /app.js:0:0']);
    expect(profile.frames.lineGap[leafOf(profile)]).toBe(LineGap.InlinedCode);
  });

  test('moved code and moved functions are followed, and reused memory is not confused', async () => {
    const profile = await read(
      tick(1, [INNER + 4, OUTER + 33]),
      'code-move,0x2000,0x8000',
      'sfi-move,0xabc,0xdef',
      code(OUTER, 'later /app.js:7:1'),
      positions(OUTER, 1, 60, 'C0O70I0C200O60,F0O61,S0xdef'),
      tick(2, [INNER + 4, OUTER + 33]),
      tick(3, [0x8000 + 32]),
    );
    expect(stacksOf(profile)).toEqual([
      'outer /app.js:6:3 > inner /lib.js:3:3',
      'later /app.js:7:2 > inner /lib.js:8:1 > inner /lib.js:3:3',
      'outer /app.js:6:3',
    ]);
  });

  test('tiers are frames of one function, and one without a table says so', async () => {
    const marks = ['~', '^', "o+'", "*'"];
    const versions = marks.flatMap((mark, index) => [
      code(0x6000, 'f /app.js:1:1', mark),
      positions(0x6000, 1, 0, mark === '^' ? ',,' : 'C0O10,,'),
      tick(index, [0x6000]),
    ]);
    const profile = await read(...versions);
    const leaves = marks.map((_, row) => leafOf(profile, row));
    const { tier, lineGap, function: func } = profile.frames;
    expect(leaves.map((frame) => tier[frame])).toEqual([
      Tier.Ignition,
      Tier.Sparkplug,
      Tier.Maglev,
      Tier.TurboFan,
    ]);
    expect(new Set(leaves.map((frame) => func[frame])).size).toBe(1);
    expect(lineGap[leaves[1]]).toBe(LineGap.NoPositionTable);
  });

  test('a log without positions gives functions, whatever is in their names and paths', async () => {
    const profile = await readRecords([
      NODE_20,
      code(0x1000, 'get a,b /my app/caf\\xe9\\x2C.js:7:3'),
      code(0x2000, 'né C:\\\\my app\\\\a.js:1:2'),
      code(0x3000, ' node:fs:5:6'),
      code(0x4000, 'wasm-function[3]', ''),
      tick(1, [0x4000, 0x3001, 0x2001, 0x1001]),
    ]);
    expect(stacksOf(profile)[0].split(' > ')).toEqual([
      'get a,b /my app/café,.js:0:0',
      'né C:\\my app\\a.js:0:0',
      ' node:fs:0:0',
      'wasm-function[3]',
    ]);
    expect([...profile.functions.line]).toEqual([7, 1, 5, 0]);
    expect(profile.functions.kind[3]).toBe(FunctionKind.WebAssembly);
    expect(profile.measurements[0].knows.positions).toBe('function');
    expect(profile.warnings).toEqual([expect.stringContaining('no source positions')]);
  });
});

describe("V8's own code", () => {
  test('builtins and bytecode handlers leave their time on the line that ran them', async () => {
    const profile = await read(
      tick(1, [HANDLER, MAIN + 8]),
      tick(2, [BUILTIN, OUTER + 33, BUILTIN + 9, MAIN]),
    );
    expect(stacksOf(profile)).toEqual(['main /app.js:3:1', 'main /app.js:2:1 > outer /app.js:6:3']);
  });

  test('the function that a frameless builtin hid is put back, without a line', async () => {
    const profile = await read(
      tick(1, [OUTER + 8, MAIN]),
      tick(2, [BUILTIN, MAIN]),
      tick(3, [INNER + 4, MAIN]),
      tick(4, [BUILTIN, MAIN]),
    );
    expect(stacksOf(profile)[1]).toBe('main /app.js:2:1 > outer /app.js:0:0');
    expect(profile.frames.lineGap[leafOf(profile, 1)]).toBe(LineGap.FramelessBuiltin);
    expect(stacksOf(profile)[3]).toBe('main /app.js:2:1 > (unknown callee)');
  });

  test('so is one that the unlogged copy of a builtin hid, also under a callback', async () => {
    const [copiedCache, copiedForEach] = [0x77000, 0x78000];
    const profile = await read(
      tick(1, [OUTER + 8, copiedForEach, MAIN]),
      tick(2, [copiedCache, copiedForEach, MAIN]),
      tick(3, [copiedForEach, MAIN]),
    );
    expect(stacksOf(profile).slice(1)).toEqual([
      'main /app.js:2:1 > outer /app.js:0:0',
      'main /app.js:2:1',
    ]);
  });

  test('a log of Node 20 with much time in the interpreter says that callers may have it', async () => {
    const compiled = Array.from({ length: 30 }, (_, i) => tick(i + 1, [OUTER + 8, MAIN]));
    const interpreted = Array.from({ length: 10 }, (_, i) => tick(i + 31, [HANDLER, MAIN]));
    const warningsOf = async (version: string, ticks: string[]) =>
      (await readRecords([version, ...PROGRAM, ...compiled, ...ticks])).warnings;

    expect(await warningsOf(NODE_20, interpreted)).toEqual([
      expect.stringMatching(/^25% of .* interpreter.* caller/),
    ]);
    expect(await warningsOf(NODE_20, interpreted.slice(0, 1))).toEqual([]);
    expect(await warningsOf(NODE_24, interpreted)).toEqual([]);
  });

  test('a regular expression is an entry point of the line that ran it', async () => {
    const profile = await read(builtin(0x6000, 'a{1\\x2C2}', 'RegExp'), tick(1, [0x6000, MAIN]));
    expect(stacksOf(profile)).toEqual(['main /app.js:2:1']);
    expect(profile.functions.name[tracksOf(profile)[0].samples.entryPoint![0]]).toBe(
      'RegExp: a{1,2}',
    );
  });

  test('ticks without JavaScript get a frame of their kind', async () => {
    const profile = await read(
      tick(1, [0x9], 1),
      tick(2, [0x9], 8),
      tick(3, [0x9, MAIN], 7),
      tick(4, [0x9], 6),
      tick(5, [0x9, MAIN], 9),
      tick(6, [0]),
      tick(7, [0x9, MAIN], 2),
    );
    const described = stacksOf(profile).map((stack, row) => [
      stack,
      profile.functions.kind[profile.frames.function[leafOf(profile, row)]],
      tracksOf(profile)[0].samples.state![row],
    ]);
    expect(described).toEqual([
      ['(garbage collector)', FunctionKind.GarbageCollector, VmState.GarbageCollection],
      ['(idle)', FunctionKind.Idle, VmState.Idle],
      ['(idle)', FunctionKind.Idle, VmState.Idle],
      ['(program)', FunctionKind.Program, VmState.External],
      ['(profiler)', FunctionKind.Program, VmState.Other],
      ['(unknown)', FunctionKind.Program, VmState.JavaScript],
      ['main /app.js:2:1', FunctionKind.JavaScript, VmState.Parsing],
    ]);
  });

  test.each([
    ['one tick at its end', NODE_24, [tick(500, [0x9], 8)]],
    ['no tick', NODE_26, []],
  ])('a wait with %s is idle, not part of the work before it', async (_, version, wait) => {
    const ticks = [tick(1, [OUTER]), ...wait, tick(501, [OUTER])];
    const profile = await readRecords([version, 'profiler,begin,1000', ...PROGRAM, ...ticks]);
    expect(stacksOf(profile)[1]).toBe('(idle)');
    expect([...tracksOf(profile)[0].samples.values[0]!]).toEqual([1, 499, 1]);
  });
});

test('time in which the log paused is charged to no line', async () => {
  const profile = await read(tick(1, [OUTER]), tick(40, [OUTER]), tick(940, [OUTER]));
  expect(stacksOf(profile)[2]).toBe('(not sampled)');
  expect([...tracksOf(profile)[0].samples.values[0]!]).toEqual([39, 1, 899, 1]);
  expect(profile.warnings).toEqual([expect.stringContaining('took no samples')]);
});

test('deoptimisations are where the code gave up, and a change of tier is none', async () => {
  const profile = await read(
    'code-deopt,5000,64,0x2000,0,23,deopt-eager,</lib.js:3:4> inlined at </app.js:5:5>,wrong map',
    'code-deopt,6000,64,0x2000,-1,52,deopt-lazy,</app.js:6:3>,(unknown)',
    'code-deopt,7000,64,0x2000,9,23,deopt-eager,</x,.js:3:4> inlined at </app.js:5:6>,not a Smi',
    'code-deopt,8000,64,0x2000,-1,52,deopt-eager,</app.js:6:3>,prepare for on stack replacement (OSR)',
    tick(9, [OUTER]),
  );
  expect(profile.deopts.map((d) => [describeFrame(profile, d.frame), d.reason, d.time])).toEqual([
    ['inner /lib.js:3:4', 'wrong map', 5],
    ['outer /app.js:6:3', 'deopt-lazy', 6],
    ['outer /app.js:5:6', 'not a Smi', 7],
  ]);
});

describe('damage', () => {
  test('damaged records are skipped and counted, and unknown kinds are not', async () => {
    const profile = await read(
      'tick,0x20zz,1000,0,0x0,0',
      'tick,0x2000,1000',
      'code-creation,JS,13,0,0x2000,99999999999,f /a.js:1:1,0x1,*',
      '\0\0\0 ?',
      'heap-capacity,1',
      tick(2, [OUTER + 8]),
    );
    expect(stacksOf(profile)).toEqual(['outer /app.js:5:2']);
    expect(profile.warnings).toEqual(['4 damaged records were skipped in isolate-0x1-42-v8.log.']);
  });

  test('a log without ticks says how to get some', async () => {
    await expect(read()).rejects.toThrow(/without samples.*--prof/);
    await expect(read('tick,?')).rejects.toThrow(/damaged records/);
  });

  test('Windows line endings and a byte order mark change nothing', async () => {
    const records = [NODE_24, ...PROGRAM, tick(1, [OUTER + 16, MAIN + 8]), tick(2, [0x9], 9)];
    const saved = Buffer.from(`\ufeff${records.join('\r\n')}\r\n`);
    expect(v8LogFormat.recognises(saved)).toBe(true);
    expect(await readChunks([saved])).toEqual(await readRecords(records));
  });

  test('a log is told by its content', () => {
    expect(v8LogFormat.recognises(bytesOf(PROGRAM))).toBe(true);
    expect(v8LogFormat.recognises(Buffer.from('{"nodes":[],"x":"v8-version,1,2"}'))).toBe(false);
  });
});
