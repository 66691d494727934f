import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonStream } from '../../../src/formats/json/json-stream';
import { CpuProfileReader } from '../../../src/formats/v8/cpu-profile-reader';
import { fromInspectorProfile, type V8Profile } from '../../../src/formats/v8/v8-profile';

type Random = (below: number) => number;

function seededRandom(seed: number): Random {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

const UNKNOWN_KEYS = ['i', 'idx', 'ids"', 'callFrames', 'lin', 'positionTick', 'urls', '', '}'];

/** Any of the texts that mean `value`. `oddity` is the chance in 10 of each odd choice. */
function spell(value: unknown, random: Random, oddity: number, unknown: unknown[]): string {
  const isOdd = () => random(10) < oddity;
  const pick = <T>(choices: T[]) => choices[random(choices.length)];
  const spaced = (text: string) =>
    isOdd() ? pick([' ', '\r\n\t']) + text + pick(['', ' ']) : text;
  const string = (text: string) => {
    const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    const characters = [...text].map((character) =>
      isOdd() && isOdd()
        ? character.split('').map(escape).join('')
        : JSON.stringify(character)
            .slice(1, -1)
            .replace('/', isOdd() ? '\\/' : '/'),
    );
    return `"${characters.join('')}"`;
  };
  const number = (amount: number) => {
    const forms =
      Number.isSafeInteger(amount) && amount !== 0 ? [`${amount}.0`, `${amount}0E-1`] : [];
    return isOdd() ? pick([amount.toExponential(), ...forms]) : JSON.stringify(amount);
  };
  const write = (part: unknown, addsKeys: boolean): string => {
    if (Array.isArray(part)) {
      return `[${part.map((element) => spaced(write(element, addsKeys))).join() || spaced('')}]`;
    }
    if (typeof part !== 'object' || part === null) {
      if (typeof part === 'number') {
        return number(part);
      }
      return typeof part === 'string' ? string(part) : JSON.stringify(part);
    }
    const member = (key: string, text: string) => `${spaced(string(key))}:${spaced(text)}`;
    const members: string[] = [];
    const insert = (text: string) =>
      members.splice(isOdd() ? random(members.length) : members.length, 0, text);
    for (const [key, child] of Object.entries(part)) {
      insert(member(key, write(child, addsKeys)));
      if (addsKeys && isOdd()) {
        // Of two members with one key, the last counts.
        insert(
          Array.isArray(child) && isOdd()
            ? member(key, write(child.slice(1), false))
            : member(pick(UNKNOWN_KEYS), write(pick(unknown), false)),
        );
      }
    }
    return `{${members.join() || spaced('')}}`;
  };
  return spaced(write(value, true));
}

async function* inChunks(text: string, random: Random, longest: number) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length;) {
    yield bytes.subarray(start, (start += 1 + random(longest)));
  }
}

async function readStreaming(chunks: AsyncIterable<Uint8Array>) {
  const stream = new JsonStream(chunks);
  const reader = new CpuProfileReader(stream);
  await stream.start();
  await stream.members(async (key) => {
    if (!(await reader.readMember(key, await stream.step(() => stream.scanner.peek())))) {
      await stream.step(() => stream.scanner.skipValue());
    }
  });
  await stream.finish();
  return reader.finish();
}

/** Equal call frames may share a row, so each node gets its own here. */
function contentOf({ callFrames, callFrame, startTime, endTime, isExport, ...columns }: V8Profile) {
  const frames = [...callFrame.toArray()].map((row) => {
    const { functionName, scriptId, url, lineNumber, columnNumber } = callFrames[row];
    return [functionName, scriptId, url, lineNumber, columnNumber];
  });
  const arrays = Object.entries(columns).map(([name, column]) => [name, column.toArray()]);
  return { frames, startTime, endTime, isExport, ...Object.fromEntries(arrays) };
}

const integer = fc.oneof(fc.nat(20), fc.nat(20_000), fc.integer());
const time = fc.oneof(
  integer,
  fc.maxSafeInteger(),
  fc.double({ min: -1e15, max: 1e15, noNaN: true }),
);
const name = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'ab}{"\\/,é\n😀') }),
  fc.string({ unit: 'binary' }),
);
const callFrame = fc.record({
  functionName: name,
  scriptId: fc.nat().map(String),
  url: name,
  lineNumber: integer,
  columnNumber: integer,
});
const profile = fc.array(callFrame, { minLength: 1, maxLength: 3 }).chain((callFrames) => {
  const node = fc.record(
    {
      id: integer.filter((id) => id > -(2 ** 31)),
      callFrame: fc.constantFrom(...callFrames),
      hitCount: integer,
      children: fc.array(integer),
      positionTicks: fc.array(fc.record({ line: integer, ticks: integer }), { maxLength: 3 }),
    },
    { requiredKeys: ['id', 'callFrame'] },
  );
  return fc.record({
    nodes: fc.array(node),
    startTime: time,
    endTime: time,
    samples: fc.array(integer, { maxLength: 30 }),
    timeDeltas: fc.array(time, { maxLength: 30 }),
  });
});
const unknownValues = fc.array(fc.jsonValue({ maxDepth: 3 }), { minLength: 1, maxLength: 4 });
const longestChunk = fc.constantFrom(1, 9, 100, 10_000);

test('the reader agrees with JSON.parse on any spelling, cut anywhere', async () => {
  const agrees = fc.asyncProperty(
    fc.tuple(profile, unknownValues, fc.nat(), fc.constantFrom(0, 1, 5), longestChunk),
    async ([value, unknown, seed, oddity, longest]) => {
      const random = seededRandom(seed);
      const text = spell(value, random, oddity, unknown);
      const streamed = await readStreaming(inChunks(text, random, longest));
      expect(contentOf(streamed)).toEqual(contentOf(fromInspectorProfile(JSON.parse(text))));
    },
  );
  await fc.assert(agrees, { seed: 8, numRuns: 400 });
});

// Only a node with a hit count is spelled as V8 would, and takes the quick way.
test.each([undefined, 1])(
  'call frames that differ in one byte stay apart, however many there are (hits: %s)',
  async (hitCount) => {
    const nodes = Array.from({ length: 20_000 }, (_, id) => {
      const url = 'x'.repeat(id % 50) + (id % 7) + 'x'.repeat(49 - (id % 50));
      const position = { lineNumber: (id % 29) - 1, columnNumber: 0 };
      return { id, callFrame: { functionName: 'é', scriptId: '1', url, ...position }, hitCount };
    });
    const samples = nodes.map(({ id }) => id);
    const value = { nodes, startTime: 0, endTime: 1, samples, timeDeltas: samples };
    const streamed = await readStreaming(inChunks(JSON.stringify(value), seededRandom(8), 99_999));
    expect(JSON.stringify(contentOf(streamed))).toBe(
      JSON.stringify(contentOf(fromInspectorProfile(value))),
    );
    expect(streamed.callFrames).toHaveLength(
      new Set(nodes.map((node) => JSON.stringify(node.callFrame))).size,
    );
  },
);

test('reading goes on after a node that outgrows the window', async () => {
  const nodes = Array.from({ length: 900 }, (_, id) => {
    const functionName = id === 300 ? 'x'.repeat(5_000_000) : `f${id % 9}`;
    return {
      id,
      callFrame: { functionName, scriptId: '1', url: 'a.js', lineNumber: 1, columnNumber: 2 },
      hitCount: 1,
      children: [id + 1],
      positionTicks: [{ line: id, ticks: 1 }],
    };
  });
  const samples = nodes.map(({ id }) => id);
  const value = { nodes, startTime: 0, endTime: 1, samples, timeDeltas: samples };
  const streamed = await readStreaming(inChunks(JSON.stringify(value), seededRandom(8), 99_999));
  expect(contentOf(streamed)).toEqual(contentOf(fromInspectorProfile(value)));
});

test.each([
  '01',
  '1.',
  '.5',
  '+1',
  '1e',
  '-',
  '1,',
  ',1',
  '1 2',
  '1,,2',
  '1,02,3',
  'tru',
  '"\n"',
  '[1}',
  '{1:2}',
  '{"a"}',
])('the reader refuses %j as JSON.parse does', async (fault) => {
  for (const key of ['samples', 'unknown']) {
    const text = `{"${key}":[${fault}]}`;
    expect(() => JSON.parse(text)).toThrow();
    await expect(readStreaming(inChunks(text, seededRandom(8), 99))).rejects.toThrow(/damaged/);
  }
});
