import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { heatline, record, report, scratchFolder } from '../support/cli';

/** Each piece of source text has a word that starts with SECRET. */
const PROGRAM = `
const { Worker } = require('node:worker_threads');
const SPIN = 'for (const end = Date.now() + 150; Date.now() < end; );';
const dataUrl = (code) => new URL('data:text/javascript,' + code);
const app = { get: (path, handler) => handler() };
const routes = {};
routes['/SECRET_KEY'] = () => { for (const end = Date.now() + 150; Date.now() < end; ); };
app.get('/SECRET_ROUTE', () => {
  function inner() { for (const end = Date.now() + 150; Date.now() < end; ); }
  inner();
  routes['/SECRET_KEY']();
});
const pattern = new RegExp('(a+)+b|SECRET_PATTERN');
for (const end = Date.now() + 150; Date.now() < end; ) pattern.test('a'.repeat(18));
const map = JSON.stringify({ version: 3, sources: [dataUrl('SECRET_ORIGINAL')], mappings: 'AAAA' });
eval(SPIN + '\\n//# sourceMappingURL=data:application/json,' + encodeURIComponent(map));
import(dataUrl(SPIN + '/*SECRET_MODULE*/%0A//%23 sourceMappingURL=gone.map'));
new Worker(SPIN + '/*SECRET_EVAL_WORKER*/', { eval: true });
new Worker(dataUrl(SPIN + '/*x*/ "SECRET_DATA_WORKER"'));
require('node:child_process').execFileSync(process.execPath, ['--eval=' + SPIN + '/*SECRET_CHILD*/']);
`;

function blocksOf(run: Buffer) {
  const blocks = [];
  for (let at = run.indexOf('\n') + 1; at < run.length; at += 4 + run.readUInt32LE(at)) {
    blocks.push(inflateSync(run.subarray(at + 4, at + 4 + run.readUInt32LE(at))));
  }
  return Buffer.concat(blocks);
}

const secretsIn = (bytes: Buffer) => [...new Set(bytes.toString().match(/SECRET_[A-Z_]+/g))];

const UNPACKERS = {
  'heatline-without-sources': blocksOf,
  cpuprofile: (bytes: Buffer) => bytes,
  pprof: gunzipSync,
  csv: (bytes: Buffer) => bytes,
};

test.each(['auto', 'inspector'])(
  'no export of a run from %s has source text',
  async (collector) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'app.cjs'), PROGRAM);
    const preload = '--import=data:text/javascript,/*SECRET_PRELOAD*/';
    const command = ['node', preload, '-e', "require('./app.cjs') // SECRET_COMMAND"];
    const run = await record(command, ['--collector', collector], { cwd });
    expect(secretsIn(blocksOf(readFileSync(run))).length).toBeGreaterThan(7);

    for (const [format, unpack] of Object.entries(UNPACKERS)) {
      const path = join(cwd, format);
      await heatline(['export', run, '--format', format, '-o', path]);
      const content = unpack(readFileSync(path));
      expect(secretsIn(content), format).toEqual([]);
      expect(content.toString(), format).toContain('app.get(…) callback');
    }
    const before = await report(run, 'lines');
    const after = await report(join(cwd, 'heatline-without-sources'), 'lines');
    const figures = ({ rows }: { rows: Record<string, unknown>[] }) =>
      rows.map(({ file, line, selfSamples }) => `${file}:${line} ${selfSamples}`).sort();
    expect(figures(after)).toEqual(figures(before));
  },
);
