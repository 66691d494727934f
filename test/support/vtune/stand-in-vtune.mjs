// A stand-in for Intel's `vtune` command. It is not VTune. It accepts the documented options that
// Heatline uses and no others, takes real samples with perf, and resolves them through nothing but
// the events that checking-collector.cc received. Reports have the columns of real ones.
//
// STAND_IN_NODE_OPTIONS  the program's NODE_OPTIONS
// STAND_IN_COLLECTOR     the compiled checking-collector.cc
// STAND_IN_ONE_GROUP     if set, a report can be grouped by one thing only
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, join } from 'node:path';
import { resolveSamples } from './resolve-samples.mjs';

const SWITCHES = ['-quiet', '-no-summary', '-return-app-exitcode', '-finalize'];
const OPTIONS = ['-collect', '-command', '-report', '-knob', '-result-dir', '-data-limit'].concat(
  ['-finalization-mode', '-group-by', '-call-stack-mode'],
  ['-format', '-csv-delimiter', '-report-output'],
);
/** The hardware analyses count page faults under this name, so that they need no counters. */
const EVENT = 'MEM_LOAD_RETIRED.L3_MISS';

function fail(message) {
  console.error(`vtune: Error: ${message}`);
  process.exit(2);
}

function parseArguments(words) {
  const given = { knobs: [] };
  while (words.length > 0) {
    const [word, attached] = words.shift().split('=');
    if (word === '--') given.target = words.splice(0);
    else if (word === '-knob') given.knobs.push(words.shift());
    else if (SWITCHES.includes(word)) given[word] = true;
    else if (OPTIONS.includes(word)) given[word] = attached ?? words.shift();
    else fail(`Unknown option: ${word}`);
  }
  return given;
}

const given = parseArguments(process.argv.slice(2));
const inResult = (name) => join(given['-result-dir'], name);

function collect() {
  if (existsSync(given['-result-dir'])) fail('The result directory is not empty.');
  mkdirSync(given['-result-dir']);
  const isHardware = !given.knobs.includes('sampling-mode=sw');
  const events = isHardware
    ? 'cpu-clock/period=1000000/u,page-faults/period=1/u'
    : 'cpu-clock/period=1000000/u';
  const options = ['-q', '-N', '--no-buildid', '--no-bpf-event', '-k', 'mono', '-g', '-e', events];
  const perf = spawn(
    'perf',
    ['record', ...options, '-o', inResult('data'), '--', ...given.target],
    {
      stdio: 'inherit',
      env: {
        ...process.env,
        NODE_OPTIONS: process.env.STAND_IN_NODE_OPTIONS,
        INTEL_JIT_PROFILER64: process.env.STAND_IN_COLLECTOR,
        STAND_IN_EVENTS: given['-result-dir'],
      },
    },
  );
  writeFileSync(inResult('collecting'), String(perf.pid));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => perf.kill('SIGINT'));
  perf.on('exit', (code, signal) => {
    process.exitCode = given['-return-app-exitcode']
      ? (code ?? 128 + constants.signals[signal])
      : 0;
  });
}

function stop() {
  writeFileSync(inResult('stopped'), '');
  process.kill(Number(readFileSync(inResult('collecting'), 'utf8')), 'SIGINT');
}

function finalise() {
  const fields = ['-F', 'pid,time,event,period,ip', '--ns', '-i', inResult('data')];
  const text = execFileSync('perf', ['script', ...fields], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  writeFileSync(inResult('samples.json'), JSON.stringify(resolveSamples(text, inResult(''))));
}

function lineRows(samples, header) {
  const groups = given['-group-by'].split(',');
  if (groups.length > 1 && process.env.STAND_IN_ONE_GROUP) fail('Invalid group-by option.');
  const sums = new Map();
  for (const { stack, value } of samples) {
    const { name, file, line } = stack.at(-1);
    const place = line ? `${basename(file)}\t${line}` : '[Unknown source file]\t[Unknown]';
    sums.set(`${name}\t${place}`, (sums.get(`${name}\t${place}`) ?? 0) + value);
  }
  const rows = [['Function\tSource File\tSource Line', header], ...sums].map((row) =>
    row.join('\t'),
  );
  return groups.includes('function') ? rows : rows.map((row) => row.replace(/^[^\t]*\t/, ''));
}

function treeRows(samples) {
  const root = { self: 0, children: new Map() };
  for (const { stack, value } of samples) {
    let node = root;
    for (const { name } of stack) {
      if (!node.children.has(name)) node.children.set(name, { self: 0, children: new Map() });
      node = node.children.get(name);
    }
    node.self += value;
  }
  const rowsOf = (name, node, indent) => [
    `${indent}${name}\t${node.self.toFixed(6)}`,
    ...[...node.children].flatMap(([child, below]) => rowsOf(child, below, `${indent} `)),
  ];
  return ['Function Stack\tCPU Time:Self', ...rowsOf('Total', root, '')];
}

function report() {
  if (!existsSync(inResult('samples.json'))) fail('The result is not finalized.');
  const samples = JSON.parse(readFileSync(inResult('samples.json'), 'utf8'));
  const timed = samples.filter(({ isTime }) => isTime);
  const counted = samples.filter(({ isTime }) => !isTime);
  const rows = {
    hotspots: () => lineRows(timed, 'CPU Time'),
    'hw-events': () => lineRows(counted, `Hardware Event Count:${EVENT}`),
    'top-down': () => treeRows(timed),
  }[given['-report']]();
  writeFileSync(given['-report-output'], ['war:Column filter is ON.', ...rows, ''].join('\n'));
}

if (given['-collect']) collect();
else if (given['-command'] === 'stop') stop();
else if (given['-finalize']) finalise();
else if (given['-report']) report();
else fail('No action.');
