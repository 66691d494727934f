import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CLI, costOfNode, medianCosts, ROOT, scratchFolder, type Measurement } from './measure';

const LOG_BYTES = 20_000_000;
const ROUNDS = 3;

/** Type-checks this project over and over, so that the log grows as large as is wanted. */
const ENDLESS_TYPE_CHECK = `
  const ts = require('typescript');
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  for (;;) ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options));`;

export async function run(): Promise<Measurement[]> {
  const log = await recordLog();
  const [heatline, peer] = medianCosts(ROUNDS, [
    () => costOfNode([CLI, 'report', log, '--view', 'functions', '--limit', '20']),
    () => costOfNode(['--prof-process', log]),
  ]);
  return [
    {
      name: 'V8 log of 20 MB: time of report / node --prof-process',
      value: heatline.seconds / peer.seconds,
      unit: '×',
      atMost: 0.1,
      detail: `${heatline.seconds.toFixed(2)} s / ${peer.seconds.toFixed(2)} s`,
    },
  ];
}

async function recordLog(): Promise<string> {
  const log = join(scratchFolder(), 'v8.log');
  const logFlags = ['--prof', '--no-logfile-per-isolate', `--logfile=${log}`];
  const child = spawn(process.execPath, [...logFlags, '--eval', ENDLESS_TYPE_CHECK], {
    cwd: ROOT,
    stdio: 'inherit',
  });
  const exited = once(child, 'exit');
  while ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) < LOG_BYTES) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new Error('The type-check ended before its log was large enough.');
    }
    await delay(50);
  }
  child.kill();
  await exited;
  const bytes = readFileSync(log);
  writeFileSync(log, bytes.subarray(0, bytes.lastIndexOf('\n', LOG_BYTES) + 1));
  return log;
}
