// `read` does all the work, mostly in an inline cache that has no stack frame. Run it without
// inlining, and V8's stack walk skips `read` and blames line 12.
const shapes = Array.from({ length: 50 }, (_, i) => ({ [`k${i}`]: 0, value: i }));

function read(objects) {
  let sum = 0;
  for (let i = 0; i < objects.length; i++) sum += objects[i].value;
  return sum;
}

let total = 0;
for (let i = 0; i < 1_000_000; i++) total ^= read(shapes);
console.log(total);
