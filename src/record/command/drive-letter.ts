/**
 * The editor spells paths `c:\…`, and Windows `C:\…`. Node keeps a module for each spelling, so a
 * program that is started from `c:\` can load one twice: Vitest then finds no tests.
 * `word` is a path, a flag such as `--config=c:\app\vitest.config.ts`, or neither.
 */
export function withCapitalDrive(word: string): string {
  return word.replace(/(?<=^|^-[\w-]+=)[a-z](?=:\\)/, (drive) => drive.toUpperCase());
}
