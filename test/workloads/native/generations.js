// Six scripts do equal work in turn. Under --expose-gc each is freed before the next is compiled,
// so their machine code comes to lie at the same addresses.
const { runInThisContext } = require('node:vm');

const SPIN = `(function spin(n, x = 1) {
  for (let i = 0; i < n; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
})`;

function generation(number) {
  const spin = runInThisContext(`${SPIN} // ${number}`, { filename: `generation${number}.js` });
  for (let i = 0; i < 200; i++) spin(200000);
}

for (let number = 0; number < 6; number++) {
  generation(number);
  globalThis.gc();
  globalThis.gc();
}
