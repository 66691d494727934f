import { expect, it } from 'vitest';
import { messageParts, plainMessage } from '../../src/presentation/message-text';
import { asMessage } from '../../src/server/markdown';

const MESSAGE = 'Use `heatline record` or `<b>`, not ` alone.';

it('finds the code in a message, and leaves a lone backtick', () => {
  const parts = messageParts(MESSAGE).map(({ text, isCode }) => (isCode ? [text] : text));
  expect(parts).toEqual(['Use ', ['heatline record'], ' or ', ['<b>'], ', not ` alone.']);
});

it('quotes code where there is one font', () => {
  expect(plainMessage(MESSAGE)).toBe('Use “heatline record” or “<b>”, not ` alone.');
});

it('keeps code as code in Markdown, and all else as text', () => {
  expect(asMessage(MESSAGE)).toBe('Use `heatline record` or `<b>`\\, not \\` alone\\.');
});
