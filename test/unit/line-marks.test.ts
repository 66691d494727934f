import { expect, test } from 'vitest';
import { lineMap } from '../../src/server/documents';
import { marksOf, placedAt, placeRows } from '../../src/server/line-marks';

const RAN = ['start();', 'return words', '.slice()', '.sort(byLength)', '.slice(0, 10);', 'end();'];
const BLOCK = { line: 2, endLine: 5, text: '90%' };

function placed(now: string[], rows = [BLOCK]) {
  return placeRows(lineMap(RAN.join('\n'), now.join('\n')), rows, (row) => row);
}

/** What stands beside each line, with `⋮` for a line that goes on with a block. */
function gutter(now: string[], rows = [BLOCK]) {
  const marks = marksOf(placed(now, rows), ({ text }) => ({
    text,
    colour: 'heat6',
    rulerColour: null,
  }));
  return now.map((_, line) => {
    const mark = marks.find((candidate) => candidate.line === line);
    return mark?.block?.isFirst === false ? '⋮' : (mark?.text ?? '');
  });
}

test.for([
  ['no edit', RAN, ['', '90%', '⋮', '⋮', '⋮', '']],
  ['a line above', ['more();', ...RAN], ['', '', '90%', '⋮', '⋮', '⋮', '']],
  ['new indentation', RAN.map((text) => `  ${text}`), ['', '90%', '⋮', '⋮', '⋮', '']],
  ['a rewritten line', RAN.with(3, '.sort(byName)'), ['', '90%?', '⋮', '⋮', '⋮', '']],
  ['an added line', RAN.toSpliced(3, 0, '.filter(Boolean)'), ['', '90%?', '⋮', '⋮', '⋮', '⋮', '']],
  ['a deleted line', RAN.toSpliced(3, 1), ['', '90%?', '⋮', '⋮', '']],
  ['its first line deleted', RAN.toSpliced(1, 1), ['', '90%?', '⋮', '⋮', '']],
  ['all of it deleted', RAN.toSpliced(1, 4), ['', '']],
])('a block has one figure after %s', ([, now, expected]) => {
  expect(gutter(now)).toEqual(expected);
});

test('a line with a figure of its own keeps it inside a block', () => {
  const rows = [BLOCK, { line: 4, endLine: 4, text: '5%' }];
  expect(gutter(RAN, rows)).toEqual(['', '90%', '⋮', '5%', '⋮', '']);
  expect([4, 5, 6].map((line) => placedAt(placed(RAN, rows), line)?.row.text)).toEqual([
    '5%',
    '90%',
    undefined,
  ]);
  const edited = RAN.with(3, '.sort(byName)');
  expect(gutter(edited, rows)).toEqual(['', '90%?', '⋮', '5%?', '⋮', '']);
});
