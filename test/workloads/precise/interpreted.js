// `count` does all the work, in bytecode handlers that have no stack frame. Run it without the
// optimising compilers, and Node 20's stack walk skips `count` and blames line 12.
function count(limit) {
  let negatives = 0;
  for (let i = 0; i < limit; i++) {
    if (i < 0) negatives++;
  }
  return negatives;
}

let total = 0;
for (let round = 0; round < 400; round++) total += count(100_000);
console.log(total);
