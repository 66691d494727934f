/** Names and command lines with the source text taken out of them. */
import { ownerOfScript } from '../model/categories';

export const HIDDEN = '…';

const REGEXP_PREFIX = 'RegExp: ';
/** The text in a name such as `app.get('/users') callback`. */
const LABEL = /\('.*?'\)(?= callback)/g;
const WORD = String.raw`#?[\p{ID_Continue}$]+|<\w+>|\(…\)|\[[\p{ID_Continue}$.]*\]`;
/** Such as `get size`, `new Promise callback` or `rows.filter(…).map callback`. */
const NAME_FROM_CODE = new RegExp(
  String.raw`^((get|set|new|bound|async) )?((?=(${WORD}|\.))\4)+( callback)?$`,
  'u',
);
const NAME_FROM_HEATLINE =
  /^\((top level|called at once|returned function|anonymous(, (line|was at) [\d:]+)?)\)$/;
/** Their functions have other kinds of name, and none is made from a text. */
const OTHER_LANGUAGE = /\.(c|cc|cpp|cxx|h|hpp|rs|go|wasm|node|so)$|^wasm:/;

export type Renamer = (name: string, file: string | undefined) => string;

/** Hides the pattern of a regular expression, and leaves every other name alone. */
export function withoutPattern(name: string): string {
  return name.startsWith(REGEXP_PREFIX) ? REGEXP_PREFIX + HIDDEN : name;
}

/**
 * A function can be named after a text: `routes['/admin?key=1'] = () => …`. Any name that is not
 * made of identifiers is therefore dropped, which leaves the function anonymous.
 */
export function sourceFreeName(name: string, file: string | undefined): string {
  if (file === undefined) {
    return withoutPattern(name);
  }
  if (OTHER_LANGUAGE.test(file) || ownerOfScript({ url: file }).category === 'node') {
    return name;
  }
  const unlabelled = name.replace(LABEL, `(${HIDDEN})`);
  return NAME_FROM_CODE.test(unlabelled) || NAME_FROM_HEATLINE.test(name) ? unlabelled : '';
}

export function sourceFreeScope(scope: string, file: string | undefined): string {
  const names = scope.replace(LABEL, `(${HIDDEN})`).split(' > ');
  return names
    .map((name) => sourceFreeName(name, file))
    .filter((name) => name !== '')
    .join(' > ');
}

/** Those of Node and its like, and a shell's `-c`. Their value is the next word, or follows `=`. */
const CODE_FLAG = /^(-e|-p|-pe|--eval|--print|-\w*c|eval|-command|\/c)$/i;
const LIKE_CODE = /[(){};'"`\n]|=>|\bdata:/;

/** Gives the words of a command, with each that is or may be code hidden. */
export function sourceFreeWords(words: string[]): string[] {
  return words.map((word, index) => {
    const [flag] = /^-[\w-]+(?==)/.exec(word) ?? [];
    if (flag !== undefined) {
      return CODE_FLAG.test(flag) || LIKE_CODE.test(word) ? `${flag}=${HIDDEN}` : word;
    }
    const isFlag = /^-[\w-]+$/.test(word);
    const followsCodeFlag = CODE_FLAG.test(words[index - 1] ?? '') && !isFlag;
    return followsCodeFlag || LIKE_CODE.test(word) ? HIDDEN : word;
  });
}
