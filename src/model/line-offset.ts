import { magicComment } from './magic-comment';
import { TextLines } from './text-lines';

/** Far more than any file has. It bounds the padding that a wild offset can ask for. */
const LARGEST_OFFSET = 10_000_000;

/**
 * The text of a `vm` script, with each line where its `lineOffset` puts it in the named file:
 * a positive offset adds empty lines in front, and a negative one drops the lines of a wrapper.
 * Only the start of the text changes.
 */
export function withLineOffset(text: string, lineOffset: number): string {
  if (lineOffset === 0 || lineOffset > LARGEST_OFFSET) {
    return text;
  }
  if (lineOffset < 0) {
    return text.slice(new TextLines(text).spanOf(1 - lineOffset).start);
  }
  // A script that names itself, or has a map of its own, counts from its own first line.
  const standsAlone = magicComment(text, 'sourceURL') ?? magicComment(text, 'sourceMappingURL');
  return standsAlone ? text : '\n'.repeat(lineOffset) + text;
}
