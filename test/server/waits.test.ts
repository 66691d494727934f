import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { heatline, record, ROOT, scratchFolder } from '../support/cli';
import { LanguageServer } from '../support/language-server';

const folder = scratchFolder();
const program = join(folder, 'invoices.js');
const example = readFileSync(join(ROOT, 'examples', 'invoices.js'), 'utf8').replaceAll('15,', '3,');
const lineOf = (text: string) => example.slice(0, example.indexOf(text)).split('\n').length;
const [QUERY, OUTER] = ['await database.findCustomer(', 'await makeInvoices'];
const recordWaits = () => record([process.execPath, program], ['--measure', 'waits']);
let slow: string;

beforeAll(async () => {
  writeFileSync(program, example);
  slow = await recordWaits();
});

it('paints the waits of the example, and names their pattern', async () => {
  const server = await LanguageServer.start(folder);
  await server.show(slow);
  const document = await server.open(program);

  const { marks } = (await document.paint())!;
  const [query, outer] = [QUERY, OUTER].map((text) =>
    marks.find(({ line }) => line === lineOf(text) - 1),
  );
  expect(query).toMatchObject({ colour: expect.stringMatching(/^heat/) });
  expect(query?.text).toMatch(/^[\d.]+m?s$/);
  expect(query?.note).toMatch(/^200 waits, longest [\d.]+ ms$/);
  expect(outer).toMatchObject({ colour: null, note: '1 wait, mostly in makeInvoices' });

  const hover = await document.hover(QUERY);
  expect(hover).toMatch(/200 waits in a row, [\d.]+ ms each/);
  expect(hover).toMatch(/idle for .* held it for /);
  expect(hover).toContain(`main (invoices.js:${lineOf(OUTER)})`);
  expect(hover).not.toMatch(/%|together|parallel/);

  const { hotLines, message } = (await server.highlights())!;
  expect(hotLines[0].line).toBe(lineOf(QUERY));
  expect(message).toBeNull();

  const problems = () => JSON.stringify(document.diagnostics());
  await expect.poll(problems).toContain('200 waits in a row');
  await document.replace(QUERY, 'known.get(');
  await expect.poll(problems).not.toContain('in a row');

  await server.show(slow, { metric: 'time' });
  expect((await server.highlights())?.column).toBe('cost');
});

it('finds the gain of asking once', async () => {
  const mended = example
    .replace('await database.findCustomer(customerId)', 'customers[invoices.length]')
    .replace(
      'const invoices = [];',
      '$&\n  const customers = await database.findCustomers(orders.map((it) => it.customerId));',
    );
  writeFileSync(program, mended);
  onTestFinished(() => writeFileSync(program, example));
  const sides = ['--base', slow, '--head', await recordWaits()];
  const { stdout } = await heatline(['compare', ...sides, '--table', 'functions', '--json']);
  const { overall, rows } = JSON.parse(stdout);
  expect(overall.verdict).toBe('faster');
  expect(rows[0]).toMatchObject({ name: 'makeInvoices', verdict: 'faster' });
  expect(rows[0].headMs).toBeLessThan(rows[0].baseMs / 4);
});
