// A program that spends its time in a library, for the tests of the server and of the workbench.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeRun } from '../../src/formats/run-file/write-run';
import { record, ROOT, WORKLOADS } from './cli';
import { drawnProfile } from './drawn-profile';

export const ZOD = 'node_modules/zod/parse.js';
export const FALLBACK = 'The precise collector does not work on Windows.';

const API = `function validate(body) {
  const order = schema.parse(body);
  return order;
}
function handle(body) {
  audit(body);
  return reply(validate(body));
}
`;

/**
 * - `exact.heatline`: every caller in api.js has a line.
 * - `reading.heatline`: api.js reads a file synchronously, which is a finding.
 * - `chosen.heatline`: callers have no lines, as the inspector collector was asked for.
 * - `fallen.heatline`: the same, as the precise collector could not be used.
 * - `statement.heatline` and its copy `again.heatline`: statement.ts under tsx, really recorded.
 */
export async function writeCostFolder(folder: string) {
  const inFolder = (name: string) => join(folder, name);
  const zod = inFolder(ZOD);
  const files = {
    [inFolder('api.js')]: API,
    [zod]: 'function parse(value) {\n  return check(value);\n}\n',
  };
  mkdirSync(dirname(zod), { recursive: true });
  Object.entries(files).forEach(([path, text]) => writeFileSync(path, text));
  const save = (name: string, drawing: string, options: object) =>
    writeRun(drawnProfile(drawing, { files, ...options }), inFolder(name));
  const command = ['node', 'api.js'];

  await save(
    'exact.heatline',
    `170 handle#5:7 > validate#1:2 > parse#1:2@${zod}
      20 handle#5:7 > validate#1:2
     610 handle#5:6
     150 parse#1:2@${zod}
      50 (garbage collector)`,
    { run: { collector: 'precise', command, nodeVersion: 'v24.1.0', tiersTurnedOff: ['Maglev'] } },
  );
  await save('reading.heatline', '90 handle#5:6 > readFileSync@node:fs\n10 handle#5:7', {});
  // `validate` makes one call, and `handle` makes three.
  const withoutCallers = `600 handle#5 > validate#1 > parse#1:2@${zod}
                          400 handle#5 > parse#1:2@${zod}`;
  const knows = { positions: 'leaf' };
  await save('chosen.heatline', withoutCallers, {
    knows,
    run: { collector: 'inspector', command },
  });
  await save('fallen.heatline', withoutCallers, {
    knows,
    run: { collector: 'inspector', command, fallbackReason: FALLBACK },
  });

  cpSync(join(WORKLOADS, 'statement.ts'), inFolder('statement.ts'));
  const underTsx = [process.execPath, '--import', 'tsx', inFolder('statement.ts')];
  const run = await record(underTsx, ['--collector', 'inspector'], { cwd: ROOT });
  cpSync(run, inFolder('statement.heatline'));
  cpSync(run, inFolder('again.heatline'));
  return folder;
}
