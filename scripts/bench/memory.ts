// Memory follows the job: the peak of the whole `heatline` process, on large and overlarge inputs.
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { SIGNATURE, SIZE_BYTES, VERSION } from '../../src/formats/run-file/layout';
import { CLI, costOfNode, scratchFolder, type Cost, type Measurement } from './measure';

const SMALL_JOB_MB = 300;
const BUNDLE_MB = 1000;
const SCRIPTS = 10_000;
const BUNDLE_BYTES = 50e6;
const COLLECTORS = ['precise', 'inspector'];
const RUN_START = `${SIGNATURE}${VERSION}\n`;
/** A type of sample, and two empty samples. */
const PPROF_START = Buffer.from('0a04080110020a040801100212001200', 'hex');

export function run(): Measurement[] {
  // On Linux a process starts with its parent's peak, so what makes this one grow comes last.
  return [...refusals(), ...manyScripts(), ...oneLineBundle()];
}

function peak(name: string, cost: Cost, atMost: number): Measurement {
  const detail = `CPU ${cost.cpuSeconds.toFixed(1)} s`;
  return { name, value: cost.peakMegabytes, unit: 'MB', atMost, detail };
}

function record(collector: string, program: string): { path: string; cost: Cost } {
  const path = join(scratchFolder(), 'run.heatline');
  const flags = ['--collector', collector, '-o', path];
  return { path, cost: costOfNode([CLI, 'record', ...flags, '--', process.execPath, program]) };
}

function open(path: string): { functions: number; cost: Cost } {
  const cost = costOfNode([CLI, 'report', path, '--view', 'functions', '--json']);
  return { functions: (JSON.parse(cost.stdout) as { rows: unknown[] }).rows.length, cost };
}

function manyScripts(): Measurement[] {
  const folder = scratchFolder();
  for (let script = 0; script < SCRIPTS; script++) {
    // Each runs for longer than the sampling interval, so that the run has to keep it.
    const spin = 'for (const end = performance.now() + 1.5; performance.now() < end; );';
    writeFileSync(join(folder, `${script}.js`), `// Script ${script}\n${spin}\n`);
  }
  const main = join(folder, 'main.js');
  writeFileSync(main, `for (let i = 0; i < ${SCRIPTS}; i++) require('./' + i + '.js');`);
  return COLLECTORS.map((collector) => {
    const { path, cost } = record(collector, main);
    const sampled = `${open(path).functions.toLocaleString('en')} functions sampled`;
    return peak(`Saving 10,000 scripts, ${collector} (${sampled})`, cost, SMALL_JOB_MB);
  });
}

function oneLineBundle(): Measurement[] {
  const functions: string[] = [];
  for (let bytes = 0; bytes < BUNDLE_BYTES; bytes += functions[functions.length - 1].length) {
    const id = functions.length;
    functions.push(`function f${id}(n){for(var x=${id},i=0;i<n;i++){x=(x*31+i)%1009}return x}`);
  }
  const bundle = join(scratchFolder(), 'bundle.js');
  writeFileSync(bundle, `(()=>{${functions.join('')}f0(5e7);f${functions.length - 1}(5e7)})()`);
  return COLLECTORS.map((collector) => {
    const { cost } = open(record(collector, bundle).path);
    return peak(`Opening a 50 MB one-line bundle, ${collector}`, cost, BUNDLE_MB);
  });
}

function refusals(): Measurement[] {
  return [
    refusal('a 2 MB run that unpacks past the limit', overlargeRun()),
    refusal('a run of 3 GB', RUN_START, 3e9),
    refusal('a pprof file of 3 GB', PPROF_START, 3e9),
    refusal('2 MB of gzip around a run', overlargeGzip(RUN_START)),
    refusal('2 MB of gzip around JSON', overlargeGzip('{"note":"')),
    refusal('2 MB of gzip around a pprof file', overlargeGzip(PPROF_START)),
  ];
}

function refusal(name: string, content: string | Buffer, paddedBytes?: number): Measurement {
  const path = join(scratchFolder(), 'input');
  writeFileSync(path, content);
  if (paddedBytes !== undefined) {
    truncateSync(path, paddedBytes);
  }
  return peak(`Refusing ${name}`, costOfRefusal(path), SMALL_JOB_MB);
}

/** Runs the CLI in a wrapper that succeeds only if the file is refused for a limit. */
function costOfRefusal(path: string): Cost {
  const wrapper = join(scratchFolder(), 'refused.cjs');
  writeFileSync(
    wrapper,
    `let said = '';
    process.stderr.write = (text) => (said += text);
    process.on('exit', () => (process.exitCode = said.includes("Heatline's limit") ? 0 : 1));
    require(${JSON.stringify(CLI)});`,
  );
  return costOfNode([wrapper, 'report', path]);
}

const PIECE = Buffer.alloc(2 ** 24, 'a');
/** Together just over 2 GiB. */
const PIECES = 130;

function overlargeGzip(start: string | Buffer): Buffer {
  return Buffer.concat([gzipSync(start), ...Array<Buffer>(PIECES).fill(gzipSync(PIECE))]);
}

function overlargeRun(): Buffer {
  const piece = deflateRawSync(PIECE, { finishFlush: constants.Z_FULL_FLUSH });
  const zlibHeader = Buffer.from([0x78, 0x9c]);
  const block = Buffer.concat([zlibHeader, ...Array<Buffer>(PIECES).fill(piece)]);
  const size = Buffer.alloc(SIZE_BYTES);
  size.writeUInt32LE(block.length);
  return Buffer.concat([Buffer.from(RUN_START), size, block]);
}
