// Six ways to allocate, on lines 12 to 17. `node mix.js alone` prints the bytes of each line run
// by itself, counted from the heap's size around each collection. No profiler takes part in that.
const { GCProfiler, getHeapStatistics } = require('node:v8');
const { diffArrays } = require('diff');
const ring = new Array(64);
const order = { id: 1, tags: ['a', 'b'], customer: { name: 'Ada Lovelace', city: 'London' } };
const text = JSON.stringify(Array(8).fill(order));
const numbers = Array.from({ length: 40 }, (_, index) => index);
const others = numbers.with(20, -1);

function work(only) {
  if (only(12)) for (let i = 0; i < 6000; i++) ring[i & 63] = { a: i, b: i, c: i, d: i };
  if (only(13)) for (let i = 0; i < 150; i++) ring[i & 63] = JSON.parse(text);
  if (only(14)) for (let i = 0; i < 2500; i++) ring[i & 63] = `order number ${i & 63} of ` + text;
  if (only(15)) for (let i = 0; i < 700; i++) ring[i & 63] = [...numbers, i];
  if (only(16)) for (let i = 0; i < 1200; i++) ring[i & 63] = numbers.map(Math.abs);
  if (only(17)) for (let i = 0; i < 100; i++) ring[i & 63] = diffArrays(numbers, others);
}
const ROUNDS = Number(process.env.ROUNDS ?? 600);

function bytesOf(action) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  action();
  const grown = getHeapStatistics().used_heap_size - before;
  const freed = ({ beforeGC, afterGC }) =>
    beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((sum, collection) => sum + freed(collection), grown);
}
function repeat(rounds, only) {
  for (let round = 0; round < rounds; round++) work(only);
}
if (process.argv[2] === 'alone') {
  repeat(100, () => true);
  const alone = (line) => (bytesOf(() => repeat(100, (at) => at === line)) * ROUNDS) / 100;
  console.log(JSON.stringify([12, 13, 14, 15, 16, 17].map((line) => [line, alone(line)])));
} else {
  repeat(ROUNDS, () => true);
}
