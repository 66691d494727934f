import { basename } from 'node:path';
import { report } from '../../support/cli';
import { TWO_NODES, UNLIKE_NODES } from '../../support/nodes';

export const WAITS = ['--measure', 'waits'];
export const SLEEP = `import { setTimeout as sleep } from 'node:timers/promises';`;

/** Three Nodes under the inspector, and two under precise. */
export const SETUPS = [
  ...UNLIKE_NODES.map((node) => ({ ...node, collector: 'inspector' })),
  ...TWO_NODES.map((node) => ({ ...node, collector: 'precise' })),
];

/** The rows of `--view waits`, in order and by `file:line`. */
export async function waitsOf(run: string, flags: string[] = []) {
  const { rows, warnings } = await report(run, 'waits', flags);
  const places = rows.map((row) => `${basename(row.file)}:${row.line}`);
  const at = Object.fromEntries(places.map((place, index) => [place, rows[index]]));
  const counts = Object.fromEntries(places.map((place) => [place, at[place].count]));
  return { rows, warnings, places, at, counts };
}
