// Line 10 does 25% of the work and line 11 does 75%.
interface Job {
  rounds: number;
}

type Hash = number;

function work({ rounds }: Job): Hash {
  let x: Hash = 1;
  for (let i = 0; i < rounds; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  for (let i = 0; i < 3 * rounds; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}

let result: Hash = 0;
for (let i = 0; i < 401; i++) result ^= work({ rounds: 100_000 });
console.log(result);
