// `npm run bench` runs the usual topics; `npm run bench -- TOPIC…` runs those named.
import { cpus, totalmem } from 'node:os';
import type { Measurement } from './measure';

const USUAL_TOPICS = [
  'own-lines',
  'inference',
  'reading',
  'v8-log',
  'overhead',
  'distortion',
  'allocations',
  'memory',
  'waits',
  'compare',
  'report',
];

interface Topic {
  run(): Promise<Measurement[]> | Measurement[];
}

function isMet({ value, atMost = Infinity, atLeast = -Infinity }: Measurement): boolean {
  return value <= atMost && value >= atLeast;
}

function targetText(measurement: Measurement): string {
  const { atMost, atLeast } = measurement;
  if (atMost === undefined && atLeast === undefined) {
    return '';
  }
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  return ` [${target}: ${isMet(measurement) ? 'met' : 'MISSED'}]`;
}

async function main(): Promise<void> {
  const named = process.argv.slice(2);
  const memory = Math.round(totalmem() / 2 ** 30);
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${memory} GB`);
  for (const name of named.length > 0 ? named : USUAL_TOPICS) {
    console.log(`\n${name}`);
    const topic = (await import(`./${name}.ts`)) as Topic;
    for (const measurement of await topic.run()) {
      const value = `${Number(measurement.value.toPrecision(3))} ${measurement.unit}`;
      const detail = measurement.detail ? ` (${measurement.detail})` : '';
      console.log(`  ${measurement.name}: ${value}${detail}${targetText(measurement)}`);
      if (!isMet(measurement)) {
        process.exitCode = 1;
      }
    }
  }
}

void main();
