// The two loops do 25% and 75% of the work. The types above them move every line when compiled.
const { imul } = Math; // Looking up a global is a hundred times slower under jest.
export interface Job {
  rounds: number;
  seed: number;
}

type Result = number;

export function splitWork({ rounds, seed }: Job): Result {
  let x: number = seed;

  // A quarter.
  for (let i = 0; i < rounds; i++) x = (imul(x, 1103515245) + 12345) ^ (x >>> 7);

  // Three quarters.
  for (let i = 0; i < 3 * rounds; i++) x = (imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}

/** A fixed amount of work: a clock would also count what other threads and processes do. */
export function runJobs(): Result {
  const jobs = 3000;
  const seeds: number[] = [1, 2, 3];
  let result = 0;
  for (let job = 0; job < jobs; job++) {
    seeds.forEach((seed: number) => {
      result ^= splitWork({ rounds: 20_000, seed });
    });
  }
  return result;
}
