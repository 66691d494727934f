import { expect, test } from 'vitest';
import { ProfileViews } from '../../../src/analysis/profile-views';
import { FunctionKind, type Profile } from '../../../src/model/profile';
import { drawnProfile } from '../../support/drawn-profile';

const REACT = '/app/node_modules/react-dom/cjs/react-dom-server.node.development.js';
const LOAD = 'require@node:internal/modules/helpers > load@node:internal/modules/cjs/loader';
const ZOD = '/app/node_modules/zod/index.js';

function findingsOf(profile: Profile | string) {
  const views = new ProfileViews(typeof profile === 'string' ? drawnProfile(profile) : profile);
  return views.view('summary', {}, {}).findings.map(({ kind, text, figure, from }) => ({
    kind,
    text,
    samples: figure.samples,
    from: from && [from.line, from.figure?.samples],
  }));
}

test("React's development build is charged without the components that it calls", () => {
  const drawing = `
    30 main:2 > render@${REACT}
    10 main:3 > render@${REACT} > captureStack@node:internal/errors
    60 main:2 > render@${REACT} > Page#10:11`;
  expect(findingsOf(drawing)).toMatchObject([
    { kind: 'react-development-build', samples: 40, from: [2, 30] },
  ]);
  expect(findingsOf(drawing.replaceAll('development', 'production'))).toEqual([]);
});

test('a regular expression is named with its line, and a small one is not', () => {
  expect(findingsOf('40 main:7 > !RegExp: (a+)+b\n2 main:8 > !RegExp: c\n58 main:9')).toEqual([
    {
      kind: 'regular-expression',
      text: 'The regular expression /(a+)+b/ was matching.',
      samples: 40,
      from: [7, 40],
    },
  ]);
});

test('a regular expression is found where it is a frame, as under the inspector', () => {
  const profile = drawnProfile('40 main:7 > RegExp\n60 main:9');
  const func = profile.functions.name.indexOf('RegExp');
  profile.functions.name[func] = 'RegExp: x+';
  profile.functions.script[func] = -1;
  profile.functions.kind[func] = FunctionKind.Native;
  expect(findingsOf(profile)).toMatchObject([{ kind: 'regular-expression', samples: 40 }]);
});

test("synchronous I/O is named by the program's call, and the loader's reading is not its", () => {
  const findings = findingsOf(`
    20 main:4 > readFileSync@node:fs > openSync@node:fs
    10 main:5 > execSync@node:child_process
    30 main:1 > ${LOAD} > readFileSync@node:fs
    40 main:9`);
  expect(findings).toMatchObject([{ kind: 'synchronous-io', samples: 30, from: [4, 20] }]);
  expect(findings[0].text).toContain('readFileSync');
});

test('start-up is a finding only when it outweighs the work', () => {
  const loading = `30 main:1 > ${LOAD}\n30 main:1 > ${LOAD} > top@${ZOD}`;
  expect(findingsOf(`${loading}\n40 main:9`)).toMatchObject([{ kind: 'start-up', samples: 60 }]);
  expect(findingsOf(`${loading}\n70 main:9 > parse@${ZOD}`)).toEqual([]);
});

test('a module that does all its work as it loads is not start-up', () => {
  expect(findingsOf(`10 main:1 > ${LOAD}\n90 main:1 > ${LOAD} > top@${ZOD}`)).toEqual([]);
});

test.each([
  [3, []],
  [4, [{ kind: 'repeated-deoptimisation', samples: 50, from: [3, undefined] }]],
])('%i deoptimisations at one place give %j', (count, findings) => {
  const profile = drawnProfile('50 main:3', { knows: { deopts: true } });
  profile.deopts = Array(count).fill({ frame: 0, thread: 0, time: 1, reason: 'wrong map' });
  expect(findingsOf(profile)).toMatchObject(findings);
});

test('a handful of samples is no evidence', () => {
  expect(findingsOf('4 main:4 > readFileSync@node:fs')).toEqual([]);
});

test('spending joins what a package did for own lines with what it did alone, and adds up', () => {
  const views = new ProfileViews(
    drawnProfile(`
      30 main:2 > parse@${ZOD} > format@node:util
      10 tick@${ZOD}
      25 main:3
      20 main:4 > readFileSync@node:fs
      15 (garbage collector)
      99 (idle)`),
  );
  expect(views.view('spending', {}, {}).map(({ name, share }) => [name, share])).toEqual([
    ['zod', 0.4],
    ['own code', 0.25],
    ['Node', 0.2],
    ['garbage collection', 0.15],
  ]);
});
