import { CATEGORIES } from '../../model/categories';
import type { ProfileIndex } from '../indexes/profile-index';
import type { FilterCheck } from '../view-types';
import {
  FIELDS,
  FIGURE_FIELDS,
  FIGURE_OPERATORS,
  parseFilter,
  TEXT_OPERATORS,
} from './parse-filter';
import { FilterError, tokenize, type Token } from './tokens';

/** The first error in a filter being typed, and what could stand at the cursor. */
export function checkFilter(index: ProfileIndex, text: string, cursor: number): FilterCheck {
  const typed = text.slice(0, cursor);
  const replaceFrom = typed.length - (/[\w@/.-]{0,200}$/.exec(typed)?.[0].length ?? 0);
  const prefix = typed.slice(replaceFrom).toLowerCase();
  const before = attempt(() => tokenize(typed.slice(0, replaceFrom)).slice(0, -1));
  const choices = before instanceof FilterError ? [] : choicesAfter(index, before);
  const parsed = attempt(() => parseFilter(text));
  return {
    error:
      parsed instanceof FilterError ? { message: parsed.problem, column: parsed.column } : null,
    replaceFrom,
    completions: choices.filter((choice) => {
      const bare = choice.replace(/^"/, '').toLowerCase();
      return bare.startsWith(prefix) && bare !== prefix;
    }),
  };
}

function attempt<T>(parse: () => T): T | FilterError {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FilterError) {
      return error;
    }
    throw error;
  }
}

function choicesAfter(index: ProfileIndex, tokens: Token[]): readonly string[] {
  const [previous, beforeThat] = tokens.toReversed() as (Token | undefined)[];
  const word = previous?.kind === 'word' ? previous.value.toLowerCase() : '';
  if (previous?.kind === 'operator') {
    return valuesOf(index, beforeThat?.value.toLowerCase());
  }
  if (!previous || previous.kind === 'open' || ['and', 'or', 'not'].includes(word)) {
    return [...FIELDS, 'not'];
  }
  if (FIELDS.some((field) => field === word) && beforeThat?.kind !== 'operator') {
    return FIGURE_FIELDS.some((field) => field === word) ? FIGURE_OPERATORS : TEXT_OPERATORS;
  }
  return ['and', 'or'];
}

function valuesOf(index: ProfileIndex, field: string | undefined): readonly string[] {
  const { scripts, threads } = index.profile;
  const quoted = (names: (string | null)[]): string[] =>
    [...new Set(names)].flatMap((name) => (name ? [`"${name.replaceAll('"', '\\"')}"`] : []));
  switch (field) {
    case 'category':
      return CATEGORIES;
    case 'package':
      return quoted(scripts.map((_, script) => index.scriptOwner(script).package)).sort();
    case 'thread':
      return quoted(threads.map(({ name }) => name));
    default:
      return [];
  }
}
