const NAMED_FILES = 3;

/** Such as `a.js, b.js, c.js and 4 other files`. */
export function listOfNames(names: string[]): string {
  const hidden = names.length - NAMED_FILES;
  const items = hidden > 1 ? [...names.slice(0, NAMED_FILES), `${hidden} other files`] : names;
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0];
}
