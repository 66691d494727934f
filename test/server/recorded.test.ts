// What the server paints for runs that no drawing can stand in for.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { assemblyListing } from '../../src/presentation/listing-text';
import { toEditorLine } from '../../src/protocol/requests';
import { record, report, ROOT } from '../support/cli';
import { LanguageServer } from '../support/language-server';
import { workload } from '../support/native';
import { lacks } from '../support/tools';

it.skipIf(lacks('perf'))('has heat for each perf event, and the assembly', async () => {
  const program = workload('page-faults.js');
  const events = ['--collector', 'perf', '--event', 'cpu-clock,page-faults'];
  const run = await record([process.execPath, program], events);
  const server = await LanguageServer.start(ROOT);
  const document = await server.open(program);
  const shareOn = async (line: number) => parseFloat((await document.heat())[line]) || 0;

  await server.show(run);
  expect(await shareOn(5)).toBeGreaterThan(30);
  expect(await document.hover('Math.imul')).toMatch(/cpu-clock: [^]*page-faults: /);
  const assembly = await server.request('assembly', { uri: document.uri, line: toEditorLine(5) });
  expect(assemblyListing(assembly).text).toMatch(/%.*┊/);

  await server.show(run, { metric: 'page-faults' });
  expect((await shareOn(6)) - (await shareOn(5))).toBeGreaterThan(10);
});

it('has heat inside the TypeScript compiler, and follows typing there', async () => {
  const tsc = join(ROOT, 'node_modules', 'typescript', 'lib', 'tsc.js');
  const flags = ['--ignoreConfig', '--noEmit', '--skipLibCheck', '--lib', 'es5'];
  const source = join(ROOT, 'test', 'workloads', 'statement.ts');
  const run = await record([process.execPath, tsc, ...flags, '--noCheck', source]);
  const { rows } = await report(run, 'lines', ['--filter', 'package = typescript']);
  const { file, line } = rows.find((row) => row.file.endsWith('_tsc.js'));

  const server = await LanguageServer.start(ROOT);
  await server.show(run);
  const document = await server.open(file);
  const before = await document.heat();
  expect(before[line]).toMatch(/%$/);
  await document.insertBefore('"use strict"', '\n');
  expect((await document.heat())[line + 1]).toBe(before[line]);
});
