import { readFileSync, statSync } from 'node:fs';
import { attempt } from '../attempt';

const MAX_BYTES = 2 ** 16;

/** The text of a small file. Anything else gives none: a pipe can be read only once. */
export function peekAtText(path: string): string {
  const text = attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'utf8') : '';
  });
  return text ?? '';
}
