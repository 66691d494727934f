// The main thread, two workers and a fork each spin on line 6. One worker has no environment.
const { fork } = require('node:child_process');
const { Worker, isMainThread } = require('node:worker_threads');

function spin(n, x = 1) {
  for (let i = 0; i < n; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
}

if (isMainThread && !process.send) {
  new Worker(__filename);
  new Worker(__filename, { env: {} });
  fork(__filename);
}
for (let i = 0; i < 400; i++) spin(200000);
