// Opening large profiles: each contender is a whole process, from the file to its result.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { generateProfile, type ProfileShape } from './generate-profile';
import { CLI, costOfNode, medianCosts, scratchFolder } from './measure';
import type { Cost, Measurement } from './measure';

const ROUNDS = 9;
const MANY_NODES = { nodes: 400_000, samples: 700_000 };
const MANY_SAMPLES = { nodes: 5000, samples: 10_000_000 };
const HUGE = { nodes: 2_400_000, samples: 4_200_000 };
const TENTH_OF_HUGE = { nodes: HUGE.nodes / 10, samples: HUGE.samples / 10 };

const PARSE = `const profile = JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'));`;
const DEVTOOLS = `${PARSE}
  import('@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js')
    .then(({ CPUProfileDataModel }) => new CPUProfileDataModel(profile));`;

interface Input extends ProfileShape {
  path: string;
  label: string;
}

export function run(): Measurement[] {
  return [
    ...againstPeers(MANY_NODES, { time: 0.5, memory: 0.5 }),
    ...againstPeers(MANY_SAMPLES, { time: 1 }),
    ...pastTheStringLimit(),
  ];
}

function generate(shape: ProfileShape): Input {
  const path = join(scratchFolder(), 'large.cpuprofile');
  generateProfile(path, shape);
  const [nodes, samples] = [shape.nodes, shape.samples].map((count) => count.toLocaleString('en'));
  const megabytes = Math.round(statSync(path).size / 1e6);
  return { ...shape, path, label: `${megabytes} MB, ${nodes} nodes, ${samples} samples` };
}

function heatline({ path, samples }: Input): Cost {
  const cost = costOfNode([CLI, 'report', path, '--view', 'functions', '--json']);
  const { totalSamples } = JSON.parse(cost.stdout) as { totalSamples: number };
  if (totalSamples !== samples) {
    throw new Error(`Heatline read ${totalSamples} of ${samples} samples.`);
  }
  return cost;
}

function againstPeers(
  shape: ProfileShape,
  atMost: { time: number; memory?: number },
): Measurement[] {
  const input = generate(shape);
  const [own, parse, devTools] = medianCosts(ROUNDS, [
    () => heatline(input),
    () => costOfNode(['-e', PARSE, input.path]),
    () => costOfNode(['-e', DEVTOOLS, input.path]),
  ]);
  rmSync(input.path);
  return [
    { ...timeRatio(`${input.label}: time against JSON.parse`, own, parse), atMost: atMost.time },
    { ...memoryRatio('  peak memory against JSON.parse', own, parse), atMost: atMost.memory },
    timeRatio("  time against DevTools' model", own, devTools),
    memoryRatio("  peak memory against DevTools' model", own, devTools),
  ];
}

function pastTheStringLimit(): Measurement[] {
  const [huge, tenth] = [HUGE, TENTH_OF_HUGE].map(generate);
  const [hugeCost, tenthCost] = medianCosts(3, [() => heatline(huge), () => heatline(tenth)]);
  [huge, tenth].forEach(({ path }) => rmSync(path));
  return [
    { name: `${huge.label}: peak memory`, value: hugeCost.peakMegabytes, unit: 'MB', atMost: 500 },
    { ...timeRatio('  time against a tenth of the input', hugeCost, tenthCost), atMost: 12 },
  ];
}

function timeRatio(name: string, own: Cost, peer: Cost): Measurement {
  const [wall, peerWall, cpu, peerCpu] = [
    own.seconds,
    peer.seconds,
    own.cpuSeconds,
    peer.cpuSeconds,
  ].map((seconds) => seconds.toFixed(2));
  const detail = `${wall} s against ${peerWall} s; CPU ${cpu} s against ${peerCpu} s`;
  return { name, value: own.seconds / peer.seconds, unit: '×', detail };
}

function memoryRatio(name: string, own: Cost, peer: Cost): Measurement {
  const detail = `${Math.round(own.peakMegabytes)} MB against ${Math.round(peer.peakMegabytes)} MB`;
  return { name, value: own.peakMegabytes / peer.peakMegabytes, unit: '×', detail };
}
