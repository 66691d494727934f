// Whether memory stays flat over ten minutes. Too slow for the usual topics: ask for it by name.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, costOfNode, median, scratchFolder, type Measurement } from './measure';

const MINUTES = 10;

/** Busy for a few percent of the time, as a quiet server is. It prints its memory each second. */
const PROGRAM = `
  const orders = Array.from({ length: 500 }, (_, id) => ({ id, note: 'order ' + id }));
  setInterval(() => JSON.parse(JSON.stringify(orders)).sort((a, b) => b.id - a.id), 20);
  setInterval(() => console.log(process.memoryUsage.rss() / 2 ** 20), 1000);
  setTimeout(process.exit, ${MINUTES * 60_000});`;

export function run(): Measurement[] {
  return growthUnder(['--collector', 'inspector']);
}

/** `flags` are those of `heatline record`. */
export function growthUnder(flags: string[]): Measurement[] {
  const folder = scratchFolder();
  const [program, output] = ['server.js', 'run.heatline'].map((name) => join(folder, name));
  writeFileSync(program, PROGRAM);
  const recorder = costOfNode([
    CLI,
    'record',
    ...flags,
    '-o',
    output,
    '--',
    process.execPath,
    program,
  ]);

  const megabytes = recorder.stdout.trim().split('\n').map(Number);
  const perMinute = Array.from({ length: MINUTES }, (_, minute) =>
    median(megabytes.slice(minute * 60, (minute + 1) * 60)),
  );
  return [
    {
      // Until then, V8 is still settling on the size of its heaps.
      name: "Growth of the program's memory from the third minute to the last",
      value: perMinute[MINUTES - 1] - perMinute[2],
      unit: 'MB',
      atMost: 5,
      detail: `by minute: ${perMinute.map(Math.round).join(', ')}`,
    },
    { name: "The recorder's peak, while it saves", value: recorder.peakMegabytes, unit: 'MB' },
    { name: 'The run', value: statSync(output).size / 2 ** 20, unit: 'MB' },
  ];
}
