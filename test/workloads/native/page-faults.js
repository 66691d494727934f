// CPU time is spent on line 5. Line 6 stores to 6,000 fresh pages of memory.
function fill(memory, start, end) {
  let x = 1;
  for (let page = start; page < end; page++) {
    for (let i = 0; i < 20000; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
    memory[page * 1024] = x;
  }
}

const memory = new Int32Array(6000 * 1024);
for (let page = 0; page < 6000; page += 10) fill(memory, page, page + 10);
