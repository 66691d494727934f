/**
 * Runners pick tests by a regular expression over their full names, in which nothing marks where
 * a suite's name ends or what a table filled in. So `^parse ` for the suite "parse" also finds the
 * tests of "parse errors", and `^adds .*$` for "adds %i" finds "adds nothing". Each pattern here
 * therefore shuts out the other tests of the file that it would find.
 */
import escapeStringRegexp from 'escape-string-regexp';
import type { TestChoice } from '../../protocol/tests';
import type { DeclaredTest } from './declared-tests';

const ANYTHING = '[^]*';
/** Stands for an unknown part of a name. Only `ANYTHING` matches it. */
const UNKNOWN = '\0';

interface FullName {
  test: DeclaredTest;
  /** From the outermost suite to the test itself. */
  line: DeclaredTest[];
  /** Without the `^`. A suite's matches the start of its tests' names. */
  pattern: string;
  regExp: RegExp;
  /** One of the names that it stands for. */
  example: string;
}

export type Patterns = Omit<TestChoice, 'runner'>;

/** One for each test, in their order. */
export function patternsOf(tests: DeclaredTest[]): Patterns[] {
  const names = tests.map(fullNameOf);
  const parents = new Set(tests.map(({ parent }) => parent));
  // A suite that shows no tests stands for those that a helper adds to it.
  const runnable = names.filter(({ test }) => !test.isSuite || !parents.has(test));
  const byExample = new Map<string, FullName[]>();
  for (const name of runnable) {
    const key = name.example.trim();
    byExample.set(key, [...(byExample.get(key) ?? []), name]);
  }
  return names.map((name) => {
    const { test, line } = name;
    // Most names are plain text. Trying each on all the others takes half a second for 2,000 tests.
    const candidates = name.example.includes(UNKNOWN)
      ? runnable
      : byExample.get(name.example.trim());
    const found = candidates?.filter(({ example }) => name.regExp.test(example)) ?? [];
    const own = found.filter((other) => other.line.includes(test));
    const rivals = found.filter(
      (other) => !other.line.includes(test) && !line.includes(other.test),
    );
    const shutOut = rivals.filter(({ regExp }) => !own.some(({ example }) => regExp.test(example)));
    const exclusion = shutOut.map(({ pattern }) => `(?!${pattern})`).join('');
    const parentTests = line.slice(0, -1).filter(({ isSuite }) => !isSuite);
    return {
      isSuite: test.isSuite,
      pattern: `^${exclusion}${name.pattern}`,
      parentPatterns: parentTests.map((parent) => fullNameOf(parent).regExp.source),
      entryPattern: `^${ownPattern(parentTests.at(0) ?? test)}$`,
      hasNamesake: shutOut.length < rivals.length,
    };
  });
}

function fullNameOf(test: DeclaredTest): FullName {
  const line = [test];
  while (line[0].parent) {
    line.unshift(line[0].parent);
  }
  // vitest before 3 puts a space in front, which is the name of the file's own suite.
  const start = test.isInHelper ? `(?:${ANYTHING} )?` : ' ?';
  const pattern = `${start}${line.map(ownPattern).join(' ')}${test.isSuite ? ' ' : '$'}`;
  const example = [
    ...(test.isInHelper ? [UNKNOWN] : []),
    ...line.map(({ nameParts }) => nameParts.join(UNKNOWN)),
    ...(test.isSuite ? [UNKNOWN] : []),
  ].join(' ');
  return { test, line, pattern, regExp: new RegExp(`^${pattern}`), example };
}

/** Control characters are spelled out: mocha reads a pattern only up to its first line break. */
function ownPattern({ nameParts }: DeclaredTest): string {
  const spelled = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return nameParts
    .map((part) => escapeStringRegexp(part).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, spelled))
    .filter((part, index) => part !== '' || index === 0 || index === nameParts.length - 1)
    .join(ANYTHING);
}
