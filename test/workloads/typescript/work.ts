// The two loops do 25% and 75% of the work. The types above them move every line when compiled.

export interface Job {
  rounds: number;
  seed: number;
}

type Result = number;

export function splitWork({ rounds, seed }: Job): Result {
  let x: number = seed;

  // A quarter.
  for (let i = 0; i < rounds; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);

  // Three quarters.
  for (let i = 0; i < 3 * rounds; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}

/** Runs for a fixed CPU time, so that every machine gives about as many samples. */
export function runJobs(): Result {
  const start = process.cpuUsage().user;
  const seeds: number[] = [1, 2, 3];
  let result = 0;
  while (process.cpuUsage().user - start < 800_000) {
    seeds.forEach((seed: number) => {
      result ^= splitWork({ rounds: 20_000, seed });
    });
  }
  return result;
}
