import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProfile } from '../../../src/formats/read-profile';
import { ROOT } from '../../support/cli';
import { NODES } from '../../support/nodes';
import { eventually, expectToEnd, isWindows, LONG, msIn, project, recorderWith } from './support';

const inModules = (path: string) => join(ROOT, 'node_modules', path);
const NODE_WATCH = [NODES.at(-1)!.path, '--watch'];

// Each collector has its own way to leave out Node's watcher. The others come from one list.
const CASES = [
  { collector: 'auto', name: 'node --watch', command: NODE_WATCH },
  { collector: 'inspector', name: 'node --watch', command: NODE_WATCH },
  { collector: 'auto', name: 'nodemon', command: [inModules('.bin/nodemon')] },
  { collector: 'inspector', name: 'tsx watch', command: [inModules('.bin/tsx'), 'watch'] },
];

const version = (name: string) => `
function ${name}() { for (let i = 0, end = Date.now() + 100; Date.now() < end || i < 5e5; i++); }
${name}();
console.log('${name}', String(process.pid));
setTimeout(() => {}, ${LONG});`;

test.skipIf(isWindows).each(CASES)(
  'under $collector, $name is left out and each restart is in the run',
  async ({ collector, command }) => {
    const cwd = project({});
    const save = (name: string) => writeFileSync(join(cwd, 'app.js'), version(name));
    save('before');
    const recorder = recorderWith(collector).startRecord(cwd, [...command, 'app.js']);
    const [, first] = await recorder.prints(/before (\d+)/);
    // The restart kills the process, and the inspector hands over its samples only now and then.
    const live = () => readProfile([recordingIn(recorder.temporary)]);
    await eventually(async () => msIn(await live(), 'before')).toBeGreaterThan(20);
    save('after');
    const [, second] = await recorder.prints(/after (\d+)/);
    recorder.child.kill('SIGINT');
    const { stdout } = await recorder.ended;
    await expectToEnd(Number(second));

    const profile = await readProfile([recorder.run]);
    expect(stdout.match(/before \d/g)).toHaveLength(1);
    expect(new Set(profile.threads.map(({ pid }) => String(pid)))).toEqual(
      new Set([first, second]),
    );
    expect(msIn(profile, 'after')).toBeGreaterThan(20);
    const texts = profile.scripts
      .filter(({ url }) => url.endsWith('app.js'))
      .map(({ text }) => text);
    expect(texts).toContainEqual(expect.stringContaining('function before'));
    expect(texts).toContainEqual(expect.stringContaining('function after'));
    expect(profile.warnings).toEqual([]);
  },
);

function recordingIn(temporary: string) {
  return join(
    temporary,
    readdirSync(temporary).find((name) => /^heatline-recording-\w+$/.test(name))!,
  );
}
