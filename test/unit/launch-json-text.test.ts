import fc from 'fast-check';
import { parse, type ParseError } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { addConfiguration } from '../../src/extension/launch/launch-json-text';

const NEW = { name: 'Profile npm start', script: 'start' };

test('adds after the last comment, with the indentation and line ends of the file', () => {
  const lines = [
    '{',
    '\t"configurations": [',
    '\t\t// Why',
    '\t\t{ "name": "a" } // Old',
    '\t]',
    '}',
  ];
  const added = ['\t\t{', '\t\t\t"name": "Profile npm start",', '\t\t\t"script": "start"', '\t\t}'];
  const expected = lines.toSpliced(3, 1, '\t\t{ "name": "a" }, // Old', ...added);
  expect(addConfiguration(lines.join('\r\n'), NEW).text).toBe(expected.join('\r\n'));
});

test('keeps every comment and configuration, wherever the comments are', () => {
  const gap = fc.constantFrom('', ' ', '\n', '/* a, ] */', '// b ]\n');
  const body = fc.constantFrom(
    '',
    '{ }',
    '{ "version" : "0.2.0" , }',
    '{ "configurations" : [ ] }',
    '{ "configurations" : [ { "name" : "a" } , ] , "inputs" : [ ] }',
    '{ "configurations" : [ { "name" : "a" } , { "name" : "b" } ] }',
  );
  const property = fc.property(body, fc.infiniteStream(gap), (tokens, gaps) => {
    const original = ` ${tokens} `.replaceAll(' ', () => gaps.next().value);
    const { text, offset } = addConfiguration(original, NEW);
    const errors: ParseError[] = [];
    const before = parse(original) ?? {};
    const after = parse(text, errors, { allowTrailingComma: true });
    const comments = (of: string) => of.match(/\/\* a, ] \*\/|\/\/ b ]/g);
    expect(errors).toEqual([]);
    expect(after).toMatchObject({
      ...before,
      configurations: [...(before.configurations ?? []), NEW],
    });
    expect(comments(text)).toEqual(comments(original));
    expect(text.slice(offset)).toMatch(/^{\s*"name": "Profile npm start"/);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('gives a second configuration of one name a number', () => {
  const first = addConfiguration('', NEW);
  expect(first.isOnlyOne).toBe(true);
  expect(addConfiguration(first.text, NEW)).toMatchObject({
    name: 'Profile npm start (2)',
    isOnlyOne: false,
  });
});

test.for(['{ "configurations": [ {', '[]', '{ "configurations": 1 }'])('refuses %s', (text) => {
  expect(() => addConfiguration(text, NEW)).toThrow(/has an error, so nothing was added/);
});
