import { knowledge, sampledMetric } from '../../../src/model/measurements';
import { SampleList } from '../../../src/model/sample-list';
import {
  FunctionKind,
  LineGap,
  NONE,
  Tier,
  TIME_METRIC,
  VmState,
} from '../../../src/model/profile';
import { ProfileBuilder } from '../../../src/model/profile-builder';

/**
 * A profile with something in every table and column. `test/released-runs/version-1.heatline`
 * holds exactly this, so leave it as it is: a new field gets a test of its own.
 */
export function fullProfile() {
  const builder = new ProfileBuilder('recorded');
  Object.assign(builder.run, {
    title: 'größe 計算',
    collector: 'perf',
    command: ['node', 'main.js'],
    cwd: '/app',
    nodeVersion: 'v24.0.0',
    nodeFlags: ['--prof'],
    platform: 'linux',
    startedAt: '2026-01-02T03:04:05.000Z',
    intervalMicroseconds: 1000,
    exitCode: 3,
    resultFolder: '/app/result',
  });
  builder.warn('A warning.');
  const knows = knowledge({ positions: 'every-frame', vmStates: true, deopts: true });
  const time = builder.addMetric({ ...sampledMetric('time', 'ms'), separateSamples: true });
  const faults = builder.addMetric({
    ...sampledMetric('page-faults', 'count'),
    separateSamples: true,
  });

  const text =
    'function outer() {\n  inner(); // é\n}\nfunction inner() {\n  JSON.parse("1");\n}\n';
  const script = builder.addScript({ url: 'file:///app/main.js', text, sourceMapUrl: 'main.map' });
  builder.addScript({ url: 'webpack://app/other.js', file: '/app/other.js' });
  builder.capturedFiles.set('file:///app/main.ts', 'export {};\n');
  const { functions, frames, stacks } = builder;
  const outer = functions.add({ name: 'outer', script, line: 1, column: 15, endLine: 3 });
  const inner = functions.add({ name: 'inner', script, line: 4, column: 15, scope: 'Shape' });
  const parse = functions.add({ name: 'Builtin_JsonParse', kind: FunctionKind.Native });
  const call = frames.add(outer, { line: 2, column: 3, tier: Tier.Ignition });
  const hot = frames.add(inner, { line: 5, column: 8, tier: Tier.TurboFan });
  const lineless = frames.add(inner, { lineGap: LineGap.NoPositionTable, tier: Tier.Sparkplug });
  const [hotStack, coldStack] = [hot, lineless].map((frame) => stacks.add(frame, stacks.add(call)));

  const main = builder.addThread(
    { name: 'main', process: 'main.js', pid: 41 },
    knows,
    new SampleList('events'),
  );
  const row = main.samples.add(hotStack, 10.5);
  main.samples.valuesOf(time).set(row, 1.5);
  main.samples.state.set(row, VmState.External);
  main.samples.entryPoint.set(row, parse);
  main.samples.code.set(row, 0);
  main.samples.codeOffset.set(row, 1);
  main.samples.valuesOf(faults).set(main.samples.add(hotStack, 12), 7);
  const worker = builder.addThread({ name: 'worker 1' }, knows, new SampleList('events'));
  worker.samples.count.set(worker.samples.add(coldStack, 11), 4);
  worker.samples.valuesOf(time).set(0, 4);
  const region = builder.addRegion('checkout', main.index);
  region.valuesOf(time).set(region.add(hotStack, 10.5), 1.5);

  builder.deopts.push({ frame: hot, thread: main.index, time: 11, reason: 'wrong map' });
  builder.codes.push({
    function: inner,
    tier: Tier.TurboFan,
    architecture: 'x64',
    address: 0x7f00_0000_1000,
    bytes: Uint8Array.of(0x90, 0xc3),
    ranges: [
      { offset: 0, frame: NONE },
      { offset: 1, frame: hot },
    ],
  });
  return builder.build();
}

/** Time with exact lines, beside bytes with none. `version-2.heatline` holds exactly this. */
export function twoMeasurements() {
  const builder = new ProfileBuilder('recorded');
  Object.assign(builder.run, { collector: 'precise', tiersTurnedOff: ['Maglev'] });
  const text = 'function grow() {\n  list.push({});\n}\n';
  const script = builder.addScript({ url: 'file:///app/main.js', text });
  const grow = builder.functions.add({ name: 'grow', script, line: 1, column: 14 });
  const onLine = builder.stacks.add(builder.frames.add(grow, { line: 2, column: 8 }));
  const inFunction = builder.stacks.add(builder.frames.add(grow));

  builder.addMetric(TIME_METRIC);
  const info = { name: 'main', entry: '/app/main.js', nodeVersion: 'v24.0.0' };
  const main = builder.addThread(info, knowledge({ positions: 'every-frame' }));
  [10, 11, 12].forEach((time) => main.samples.add(onLine, time));
  const bytes = builder.addTrack(main.index, knowledge({ time: false, sampleCounts: false }));
  const retained = builder.addMetric(sampledMetric('retained', 'bytes'));
  bytes.valuesOf(retained).set(bytes.add(inFunction), 4096);
  return builder.build();
}
