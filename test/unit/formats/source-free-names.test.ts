import { expect, test } from 'vitest';
import {
  sourceFreeName,
  sourceFreeScope,
  sourceFreeWords,
} from '../../../src/engine/source-free-names';

test.each([
  'größe',
  'get #size',
  'Object.<anonymous>',
  'module.exports.parse',
  '[Symbol.iterator]',
  'new Promise callback',
  'rows.filter(…).map callback',
  '<instance_members_initializer>',
  '(top level)',
  '(anonymous, was at 3:9)',
])('%s is kept', (name) => expect(sourceFreeName(name, '/app/a.js')).toBe(name));

test.each([
  ["app.get('/admin') callback", '/app/a.js', 'app.get(…) callback'],
  ["it('a') callback b') callback", '/app/a.js', ''],
  ['routes./admin', '/app/node_modules/a/a.js', ''],
  ['two words', '(eval)', ''],
  [`${'a'.repeat(5000)}!`, '/app/a.js', ''],
  ['RegExp: ^key$', undefined, 'RegExp: …'],
  ['v8::internal::Builtin_JsonParse(int)', undefined, 'v8::internal::Builtin_JsonParse(int)'],
  ['main.(*Server).Run', '/app/main.go', 'main.(*Server).Run'],
])('a name loses its text (%#)', (name, file, expected) => {
  expect(sourceFreeName(name, file)).toBe(expected);
});

test('so does each name of a scope', () => {
  expect(sourceFreeScope("describe('a > b') callback > GET /x > Cart", '/app/a.js')).toBe(
    'describe(…) callback > Cart',
  );
});

test.each([
  [['--no-maglev', '--require=./a b.js', 'my app.js', '--port', '80'], undefined],
  [['-e', 'secret'], '-e …'],
  [['-p', '-e', 'secret', 'x'], '-p -e … x'],
  [['--eval=secret'], '--eval=…'],
  [['--import', 'data:text/javascript,secret'], '--import …'],
  [['--import=data:text/javascript,secret'], '--import=…'],
  [['-lc', 'node -e secret'], '-lc …'],
  [['exec', 'tsx --eval "secret"'], 'exec …'],
])('a command loses its code (%#)', (words, expected = words.join(' ')) => {
  expect(sourceFreeWords(words).join(' ')).toBe(expected);
});
