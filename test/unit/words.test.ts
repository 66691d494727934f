import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteWord, splitWords, subjectOf } from '../../src/extension/launch/words';

test.for([
  ['  a   b ', ['a', 'b']],
  ['--name="two words" ""', ['--name=two words', '']],
  [`--json='{"a": 1}'`, ['--json={"a": 1}']],
  ['"C:\\Program Files\\" D:\\data', ['C:\\Program Files\\', 'D:\\data']],
  ["it's fine", ["it's", 'fine']],
])('%s is split as the user means it', ([line, words]) => {
  expect(splitWords(line)).toEqual(words);
});

test('words that are shown for editing come back unchanged', () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '$') });
  const comesBack = fc.property(fc.array(word), (words) => {
    expect(splitWords(words.map(quoteWord).join(' '))).toEqual(words);
  });
  fc.assert(comesBack, { seed: 1 });
});

test('the verb of a configuration is not said twice', () => {
  const names = ['Profile npm start', 'Attach to a Port', 'Profile', 'Profiler.js'];
  expect(names.map(subjectOf)).toEqual(['npm start', 'a Port', 'Profile', 'Profiler.js']);
});
