// A small program with runs of known figures, for the tests of the server and of the workbench.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeRun } from '../../src/formats/run-file/write-run';
import { drawnProfile } from './drawn-profile';

export const APP = `function hot(rows) {
  const text = JSON.stringify(rows);
  return text.length;
}
function main() {
  return hot([]) + cold();
}
`;
export const MENDED_APP = `// Mended.\n${APP.replace('JSON.stringify(rows)', 'rows.join()')}`;
/** The name of the function in `container.cpuprofile`. */
export const MARKUP = '=1+1 <b>a</b> [x](y) $(flame)';

const COLD = 'function cold() {\n  return 1;\n}\n';
const WORKER = 'const run = (rows) => {\n  return JSON.stringify(rows);\n};\n';

/**
 * - `drawn.heatline`: 60% and 30% in app.js, 7% in a file that is deleted, 3% in cold.js.
 * - `before.heatline` and `later.heatline`: of `APP` and of `MENDED_APP`.
 * - `container.cpuprofile`: of /srv/worker.js, which could be api/worker.js or web/worker.js.
 */
export async function writeAppFolder(folder: string) {
  const inFolder = (name: string) => join(folder, name);
  const texts = {
    'app.js': APP,
    'cold.js': COLD,
    'api/worker.js': WORKER,
    'web/worker.js': WORKER,
  };
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(inFolder(name)), { recursive: true });
    writeFileSync(inFolder(name), text);
  }

  const files = {
    [inFolder('app.js')]: APP,
    [inFolder('cold.js')]: COLD,
    [inFolder('deleted.js')]: 'function lost() {\n  return kept;\n}\n',
  };
  const drawn = drawnProfile(
    `600 main#5:6 > hot#1:2 > !Builtin_JsonStringify
     300 main#5:6 > hot#1:3
      70 main#5:6 > lost#1:2@${inFolder('deleted.js')}
      30 main#5:6 > cold#1:2@${inFolder('cold.js')}`,
    { files, run: { collector: 'precise' }, knows: { deopts: true } },
  );
  drawn.frames.column[1] = 16;
  drawn.deopts = [1, 2].map((time) => ({ frame: 1, thread: 0, time, reason: 'wrong map' }));
  await writeRun(drawn, inFolder('drawn.heatline'));

  const save = (name: string, text: string, drawing: string) => {
    const options = { files: { [inFolder('app.js')]: text }, run: { collector: 'inspector' } };
    return writeRun(drawnProfile(drawing, options), inFolder(name));
  };
  await save('before.heatline', APP, '1200 hot#1:2\n300 hot#1:3');
  await save('later.heatline', MENDED_APP, '450 hot#2:3\n900 hot#2:4');

  writeFileSync(inFolder('container.cpuprofile'), JSON.stringify(containerProfile()));
  return folder;
}

function containerProfile() {
  const callFrame = { functionName: MARKUP, scriptId: '1', url: 'file:///srv/worker.js' };
  const nodes = [
    { id: 1, callFrame: { functionName: '(root)', scriptId: '0', url: '' }, children: [2] },
    {
      id: 2,
      callFrame: { ...callFrame, lineNumber: 0, columnNumber: 12 },
      hitCount: 2,
      positionTicks: [{ line: 2, ticks: 2 }],
    },
  ];
  return { nodes, startTime: 0, endTime: 2000, samples: [2, 2], timeDeltas: [0, 1000] };
}
