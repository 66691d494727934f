// Starts itself in every way that a program can. Each member spins in a function of its own name.
const { execSync, fork, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { Worker, workerData } = require('node:worker_threads');

function spinAs(name) {
  const body = 'const end = Date.now() + 80; while (Date.now() < end);';
  require('node:vm').runInThisContext(`(function ${name}() { ${body} })()`, `/${name}.js`);
  console.log(name, JSON.stringify(process.execArgv));
}

async function startAll() {
  const stdio = 'inherit';
  await once(fork(__filename, ['forked']), 'exit');
  await once(spawn(process.execPath, [__filename, 'spawned'], { stdio }), 'exit');
  spawnSync(process.execPath, [__filename, 'spawnedSync'], { stdio });
  execSync(`node "${__filename}" throughShell`, { stdio });
  execSync(`"${process.execPath}" "${__filename}" byPathInShell`, { stdio });
  for (const name of ['firstWorker', 'secondWorker']) {
    await once(new Worker(__filename, { workerData: name, execArgv: process.execArgv }), 'exit');
  }
}

const member = workerData ?? process.argv[2];
if (member) spinAs(member);
else startAll();
