// Three threads run `hash`, with lines 17 to 19 of mix.js inlined, between collections that move
// code under --expose-gc --compact-on-every-full-gc. Lines 17 to 19 of this file are comments.
const { Worker, isMainThread } = require('node:worker_threads');
const { mix } = require('../inlined/mix.js');

function hash(n) {
  let x = 1;
  for (let i = 0; i < n; i++) x = mix((x + i) | 0);
  return x;
}

if (isMainThread) [1, 2].forEach(() => new Worker(__filename));
const names = Array.from({ length: isMainThread ? 800 : 0 }, (_, i) => `once${i}`);
globalThis.kept = names.map((name) => eval(`(function ${name}() {})`)).filter((f, i) => f() ?? i % 9 === 0);

// Each `once` function is compiled a single time.
// Most are dropped, which leaves holes that the collector closes
// by moving the others. They fill several pages,
// since V8 leaves some pages where they are.
for (let round = 0; round < 3; round++) {
  for (let i = 0; i < 50; i++) hash(200000);
  globalThis.gc();
}
