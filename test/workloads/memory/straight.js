// Allocations one after another in a loop of several lines, as a compiler would like to join them.
// Line 10 allocates 64 MB, and lines 5, 11 and 13 128 MB each. The others allocate nothing.
const ring = new Array(64);
function make(i) {
  return { a: i, b: i, c: i, d: i, e: i, f: i, g: i, h: i, j: i, k: i, l: i, m: i, n: i };
}
function work(rounds, length) {
  for (let i = 0; i < rounds; i++) {
    const slot = i % length;
    ring[slot] = { a: i, b: i, c: i, d: i, e: i };
    ring[11] = new Array(length);
    ring[12] = make(i);
    ring[13] = [i, i, i, i, i, i, i, i, i, i];
  }
}
for (let round = 0; round < 2000; round++) work(500, 10);
