// `area` is optimised for one shape of object, and gives up at `.width` on line 4 for the next.
function area(box) {
  const scale = 2;
  return scale * box.width;
}

let total = 0;
for (const box of [{ width: 1 }, { depth: 1, width: 2 }]) {
  const end = Date.now() + 250;
  while (Date.now() < end) for (let i = 0; i < 1000; i++) total ^= area(box);
}
console.log(total);
