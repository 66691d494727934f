// Two files named index.js do 25% and 75% of the work.
const a = require('./a');
const b = require('./b');

let result = 0;
for (let i = 0; i < 300; i++) result ^= a(200000) ^ b(600000);
process.exitCode = result === 0.5 ? 1 : 0;
