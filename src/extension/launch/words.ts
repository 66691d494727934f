/**
 * A list of words as one line of an input box. Quotes group, as in a shell, but a backslash is an
 * ordinary character, so that Windows paths can be typed as they are.
 */

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED_PART = /"([^"]*)"|'([^']*)'/g;

export function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED_PART, '$1$2'));
}

export function quoteWord(word: string): string {
  if (/^[^\s"']+$/.test(word)) {
    return word;
  }
  return word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
}

/** A configuration's name as the object of a verb: `Profile npm start` profiles `npm start`. */
export function subjectOf(name: string): string {
  return name.replace(/^(?:Profile|Attach to) (?=\S)/, '');
}
