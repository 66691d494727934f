import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { findFault } from '../../../src/formats/run-file/find-fault';
import { InputError } from '../../../src/model/input-error';
import { ROOT } from '../../support/cli';
import { builtin, bytesOf, code, NODE_24, positions, script, tick } from '../v8-log/support';
import { cleanProfile, fileOf, headProfile, newPath, traceEvents } from './support';

const json = (value: unknown) => Buffer.from(JSON.stringify(value));
const fixture = (path: string) => readFileSync(join(ROOT, 'test', path));
const run = fixture('released-runs/version-1.heatline');
const SIGNATURE_BYTES = run.indexOf('\n') + 1;
const HEADER_END = SIGNATURE_BYTES + 4 + run.readUInt32LE(SIGNATURE_BYTES);

/** A checksum stops most damage to a run, so its header is also damaged before it is packed. */
function withHeader(header: Buffer) {
  const [size, packed] = [Buffer.alloc(4), deflateSync(header)];
  size.writeUInt32LE(packed.length);
  return Buffer.concat([run.subarray(0, SIGNATURE_BYTES), size, packed, run.subarray(HEADER_END)]);
}

const v8Log = bytesOf([
  NODE_24,
  builtin(0x4000, 'LoadIC'),
  code(0x1000, 'main /app.js:1:1', '~'),
  script(1, '/app.js', '123456789\n'.repeat(9)),
  positions(0x1000, 1, 0, 'C0O10C8O20,,'),
  code(0x3000, 'inner /app.js:2:1', '*', 0xabc),
  positions(0x3000, 1, 10, 'C4O22,,'),
  code(0x2000, 'outer /app.js:4:1'),
  positions(0x2000, 1, 30, 'C8O41C16O23I0C32O52,F0O44,S0xabc'),
  tick(1, [0x2010, 0x1008]),
  tick(2, [0x4001, 0x3004, 0x1008]),
  'code-move,0x2000,0x8000',
  tick(3, [0x8010, 0x1008]),
]);

const SAMPLES: [string, Buffer, ((bytes: Buffer) => Buffer)?][] = [
  ['a .cpuprofile', json(cleanProfile())],
  ['the head form', json(headProfile())],
  ['a trace', json({ traceEvents: traceEvents() })],
  ['gzip', gzipSync(json(cleanProfile()))],
  ['pprof', gunzipSync(fixture('fixtures/datadog-pprof/lines.pb.gz'))],
  ['a run', run],
  ["a run's header", inflateSync(run.subarray(SIGNATURE_BYTES + 4, HEADER_END)), withHeader],
  ['a V8 log', Buffer.from(v8Log)],
  [
    'a VTune line report',
    Buffer.from('Source File,Source Line,Function,CPU Time\na.js,3,f,1.5\na.js,4,"g, h",0.25\n'),
  ],
  [
    'a VTune tree',
    Buffer.from('Function Stack,CPU Time:Self,Module\nTotal,0,\n main,1.0,a\n  f,2.5,a\n g,1,a\n'),
  ],
];

const TOKENS = ['null', '{}', '[]', '""', '"', ',', '-', '\n', '\\', '\0', '\xff\xff\xff\xff\x7f'];
const NUMBERS = ['0', '1', '2', '3', '-1', '1.5', '1e999', '2147483647', '-2147483648', '9e15'];

/** The text is bytes, one to a character. `at` is a position in it. */
const EDITS: ((text: string, at: number, choice: number) => string)[] = [
  (text, at) => text.slice(0, at),
  (text, at, choice) => text.slice(0, at) + String.fromCharCode(choice % 256) + text.slice(at + 1),
  (text, at, choice) => text.slice(0, at) + text.slice(at + 1 + (choice % 40)),
  (text, at, choice) => text.slice(0, at + (choice % 200)) + text.slice(at),
  (text, at, choice) => text.slice(0, at) + TOKENS[choice % TOKENS.length] + text.slice(at),
  (text, at, choice) =>
    text.slice(0, at) + text.slice(at).replace(/\d+/, NUMBERS[choice % NUMBERS.length]),
  (text, at, choice) =>
    text.slice(0, at) +
    text.slice(at).replace(/(?<=:)("[^"]*"|\[[^[\]]*\]|\d+)/, TOKENS[choice % 4]),
];

const place = fc.noBias(fc.nat());
const edits = fc.array(fc.tuple(fc.constantFrom(...EDITS), place, place), {
  minLength: 1,
  maxLength: 3,
});

test.each(SAMPLES)('damage to %s gives a sound profile or a sentence', async (_, bytes, pack) => {
  const path = newPath();
  const read = (content: Buffer) => readProfile([fileOf(pack?.(content) ?? content, path)]);
  expect(findFault(await read(bytes))).toBeUndefined();
  const survives = fc.asyncProperty(edits, async (chosen) => {
    const text = chosen.reduce(
      (damaged, [edit, at, choice]) => edit(damaged, at % (damaged.length + 1), choice),
      bytes.toString('latin1'),
    );
    try {
      expect(findFault(await read(Buffer.from(text, 'latin1')))).toBeUndefined();
    } catch (error) {
      if (!(error instanceof InputError)) {
        throw error;
      }
      expect(error.message).toMatch(/^[^\n]+\.$/);
    }
  });
  await fc.assert(survives, { seed: 8, numRuns: 200 });
});
