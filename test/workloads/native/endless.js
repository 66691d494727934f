// Spins on line 4 until it is ended, and says when it has done so for a while.
function spin(x) {
  for (let round = 0; ; round++) {
    for (let i = 0; i < 1e6; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
    if (round === 200) require('node:fs').writeSync(1, `spinning ${x}\n`);
  }
}
spin(1);
