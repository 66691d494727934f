import { expect, test } from 'vitest';
import { ByteWindow } from '../../../src/formats/json/byte-window';
import { ObjectCache } from '../../../src/formats/json/object-cache';

/** Takes each text in turn, with so few slots that most guesses are wrong. */
function takeAll(texts: string[]) {
  const cache = new ObjectCache(1);
  const window = new ByteWindow();
  window.append(Buffer.from(texts.join('')));
  const parsed: string[] = [];
  const read = (text: string, end: number) => {
    window.position = end;
    return parsed.push(text) - 1;
  };
  return { taken: texts.map(() => parsed[cache.take(window, read)]), parsed };
}

test('objects that differ in one byte are told apart, at any length', () => {
  for (let length = 1; length <= 130; length++) {
    const plain = `{${'a'.repeat(length)}}`;
    const texts = Array.from({ length }, (_, place) => {
      const other = `{${'a'.repeat(place)}b${'a'.repeat(length - place - 1)}}`;
      return [plain, other, plain, other];
    }).flat();
    expect(takeAll(texts).taken).toEqual(texts);
  }
});

test('an object is parsed once, however many others begin like it', () => {
  const texts = [1, 22, 333, 4444, 5].map((line) => `{${'a'.repeat(60)}:${line}}`);
  const { taken, parsed } = takeAll([...texts, ...texts]);
  expect(taken).toEqual([...texts, ...texts]);
  expect(parsed).toEqual(texts);
});
