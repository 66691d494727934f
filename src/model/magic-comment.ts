const VALUE = /^([^\s'"`*]+)\s*(?:\*\/\s*)?$/;
const OPENING = /^\/[/*][#@]$/;
const OPENING_LENGTH = '//#'.length;

/**
 * The value of a script's last `//# name=value`. Only comments and a wrapper's closing brackets may
 * follow it. That rule skips the same words inside a string, which any compiler's own source has.
 */
export function magicComment(
  text: string,
  name: 'sourceURL' | 'sourceMappingURL',
): string | undefined {
  const label = ` ${name}=`;
  const start = text.lastIndexOf(label);
  if (start < OPENING_LENGTH || !OPENING.test(text.slice(start - OPENING_LENGTH, start))) {
    return undefined;
  }
  const [value, ...laterLines] = text.slice(start + label.length).split('\n');
  const isLast = laterLines.every((line) => /^[\s)};]*(\/[/*]|$)/.test(line));
  return isLast ? VALUE.exec(value)?.[1] : undefined;
}
