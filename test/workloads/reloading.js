// Rewrites work.js and loads it again, as a hot reload does. The loop is on line 3, then 4, then 5.
// The third version runs once a file named `go` exists. The program then waits to be stopped.
const { existsSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const file = join(__dirname, 'work.js');
const LOOP = 'for (let i = 0; i < 6e7; i++) hash = (Math.imul(hash, 31) + i) % 1000003;';

function runVersion(number) {
  const comments = '// Edited.\n'.repeat(number - 1);
  const body = `  let hash = ${number};\n  ${LOOP}\n  return hash;\n`;
  writeFileSync(file, `${comments}module.exports = function work() {\n${body}};\n`);
  delete require.cache[file];
  require(file)();
}

runVersion(1);
setTimeout(() => runVersion(2), 300);
const waiting = setInterval(() => {
  if (existsSync(join(__dirname, 'go'))) {
    clearInterval(waiting);
    runVersion(3);
    setInterval(() => {}, 1000);
  }
}, 100);
