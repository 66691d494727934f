/** How well a run's own lines agree with a program that times its lines itself. */
export type MsByLine = Record<string, number>;

/** Each prints its `MsByLine` as JSON. */
export const SELF_TIMED_WORKLOADS = ['libraries.js', 'site.mjs', 'registry.js'];

export function sumOf(times: MsByLine): number {
  return Object.values(times).reduce((sum, ms) => sum + ms, 0);
}

/** The cost that `--view own-lines` gives the lines which the program timed. */
export function paintedOn(
  timed: MsByLine,
  rows: { file: string; line: number; costMs: number }[],
  file: string,
): MsByLine {
  const costOf = (line: string): number =>
    rows.find((row) => row.file === file && row.line === Number(line))?.costMs ?? 0;
  return Object.fromEntries(Object.keys(timed).map((line) => [line, costOf(line)]));
}

/** How many points of 100 would have to move to turn one split into the other. */
export function pointsApart(a: MsByLine, b: MsByLine): number {
  const gaps = Object.keys(a).map((line) => Math.abs(a[line] / sumOf(a) - b[line] / sumOf(b)));
  return 50 * gaps.reduce((sum, gap) => sum + gap, 0);
}
