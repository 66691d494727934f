// How long the user waits in a real workbench: for heat, and for each change in the report.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Locator } from 'playwright-core';
import { ReportPage, STILL_EXPLORER } from '../../test/support/report-page';
import { Workbench } from '../../test/support/workbench';
import { generateProfile } from './generate-profile';
import { costOfNode, median, ROOT, scratchFolder, type Measurement } from './measure';

const VIEWS = [
  'Functions',
  'Lines',
  'Call Tree',
  'Caller/Callee',
  'Details',
  'Flame Graph',
  'Summary',
];
const CHANGE_LIMIT_MS = 200;
const HEAT_LIMIT_SECONDS = 3;
const LEAST_COMPILER_NODES = 50_000;
/**
 * The generator starts a function every 20 lines, at column 17, 25 to a script. Text that did not
 * fit would be taken for an edited file, which gets no heat on its lines.
 */
const SCRIPT = Array.from({ length: 25 }, (_, index) => {
  const name = `task${String(index).padStart(2, '0')}`;
  return `exports.${name} = () => {\n${'  work();\n'.repeat(18)}};\n`;
}).join('');

type Timings = Record<string, number>;

export async function run(): Promise<Measurement[]> {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'src'));
  const urlOf = (script: number): string => {
    const path = join(folder, 'src', `part-${script}.js`);
    writeFileSync(path, SCRIPT);
    return pathToFileURL(path).href;
  };
  generateProfile(join(folder, 'large.cpuprofile'), { nodes: 400_000, samples: 700_000, urlOf });
  generateProfile(join(folder, 'long.cpuprofile'), { nodes: 50_000, samples: 1_000_000 });
  const compilerNodes = profileCompiler(folder, 'compiler.cpuprofile');

  const workbench = await Workbench.start(folder, STILL_EXPLORER);
  try {
    return [
      await timeToHeat(workbench, 'large.cpuprofile'),
      await memoryAfterClosing(workbench),
      {
        name: 'Nodes in the compiler profile',
        value: compilerNodes,
        unit: '',
        atLeast: LEAST_COMPILER_NODES,
      },
      ...(await changes(workbench, 'compiler.cpuprofile', 'TypeScript compiler')),
      ...(await changes(workbench, 'long.cpuprofile', 'A million samples')),
    ];
  } catch (error) {
    await workbench.screenshot('failed-report-benchmark');
    throw error;
  } finally {
    await workbench.stop();
  }
}

/** Profiles a type-check of this project, and gives the number of nodes. */
function profileCompiler(folder: string, name: string): number {
  const profiler = ['--cpu-prof', '--cpu-prof-interval=500', `--cpu-prof-dir=${folder}`];
  const compiler = join(ROOT, 'node_modules', 'typescript', 'lib', 'tsc.js');
  costOfNode([...profiler, `--cpu-prof-name=${name}`, compiler, '--project', ROOT]);
  return (JSON.parse(readFileSync(join(folder, name), 'utf8')) as { nodes: unknown[] }).nodes
    .length;
}

/** From the click in the menu, with the server not yet started. */
async function timeToHeat(workbench: Workbench, name: string): Promise<Measurement> {
  await workbench.openFile('src/part-0.js');
  // Lets the workbench finish its own start.
  await sleep(5000);
  const [seconds] = await Promise.all([
    secondsUntilDecorated(workbench.editor('part-0.js')),
    new ReportPage(workbench).explorerMenu(name, 'Open as Profile'),
  ]);
  if ((await workbench.heatCells('part-0.js')).length === 0) {
    throw new Error('The editor was decorated, but shows no heat.');
  }
  const megabytes = Math.round(statSync(join(workbench.folder, name)).size / 1e6);
  return {
    name: `${megabytes} MB to heat in the editor`,
    value: seconds,
    unit: 's',
    atMost: HEAT_LIMIT_SECONDS,
  };
}

/** From the last click to the frame that has it. Polling from outside can be half a second late. */
function secondsUntilDecorated(editor: Locator): Promise<number> {
  return editor.evaluate(async (element) => {
    let clickedAt = NaN;
    addEventListener('mouseup', (event) => (clickedAt = event.timeStamp), { capture: true });
    while (!element.querySelector('.view-line [class*=ced-]')) {
      await new Promise((changed) =>
        new MutationObserver(changed).observe(element, { childList: true, subtree: true }),
      );
    }
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return (performance.now() - clickedAt) / 1000;
  });
}

async function memoryAfterClosing(workbench: Workbench): Promise<Measurement> {
  await new ReportPage(workbench).settled();
  const open = workbench.engineProcess().megabytes;
  await workbench.command('View: Close All Editors');
  await workbench.command('Heatline: Clear Heat');
  await workbench.openFile('src/part-0.js');
  // The server keeps a run for a few seconds, in case it is wanted again.
  await sleep(6000);
  return {
    name: "  the server's memory once it is closed",
    value: workbench.engineProcess().megabytes,
    unit: 'MB',
    detail: `${Math.round(open)} MB while open`,
  };
}

async function changes(workbench: Workbench, file: string, label: string): Promise<Measurement[]> {
  const report = new ReportPage(workbench);
  await report.open(file);
  const views: Timings = {};
  for (const view of VIEWS) {
    views[view] = await timeChange(report.frame.getByRole('tab', { name: view }));
  }

  const selections: Timings = {};
  for (const [index, view] of VIEWS.entries()) {
    await report.show(view);
    // Each range and filter is new, so that none is answered from a cache.
    await report.dragTimeline(0.05 + index / 50, 0.95);
    selections[`range in ${view}`] = await timeChange(report.button('Filter by Selection'));
    await report.button('Clear Time Range').click();
    await report.settled();
    selections[`filter in ${view}`] = await timeChange(
      report.filter,
      `name ~ e and total > ${index}ms`,
    );
    await timeChange(report.filter, '');
  }
  return [
    slowest(`${label}, change of view`, views),
    slowest(`${label}, change of selection`, selections),
  ];
}

/** Clicks a control, or enters text in it, and waits for the first frame with every answer in. */
async function timeChange(control: Locator, text?: string): Promise<number> {
  // The editor repaints its gutter after the change before; that is not this one's cost.
  await sleep(300);
  return control.evaluate(async (element: HTMLInputElement, entered) => {
    const started = performance.now();
    if (entered === undefined) {
      element.click();
    } else {
      element.value = entered;
      element.dispatchEvent(new Event('input'));
      element.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
    }
    // One answer can lead to another request a frame later, so a single calm frame proves nothing.
    let shownAt = started;
    for (let calmFrames = 0; calmFrames < 3;) {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      calmFrames = document.querySelector('[aria-busy=true]') ? 0 : calmFrames + 1;
      shownAt = calmFrames === 1 ? performance.now() : shownAt;
    }
    return shownAt - started;
  }, text);
}

function slowest(name: string, timings: Timings): Measurement {
  const ranked = Object.entries(timings).sort(([, a], [, b]) => b - a);
  const worst = ranked.slice(0, 3).map(([change, ms]) => `${change} ${Math.round(ms)} ms`);
  return {
    name: `${name}, slowest`,
    value: ranked[0][1],
    unit: 'ms',
    atMost: CHANGE_LIMIT_MS,
    detail: `median ${Math.round(median(Object.values(timings)))} ms; ${worst.join(', ')}`,
  };
}
