// Stands in for what starts Heatline on Windows: a terminal, or with `port` the editor.
// Wine's pipes do not reach Linux, so the editor's end of them is a socket.
const { execFileSync, spawn } = require('node:child_process');
const { openSync, readFileSync } = require('node:fs');
const { connect } = require('node:net');
const { join } = require('node:path');

const { args, cwd, env, port, isWine } = JSON.parse(process.env.JOB);
delete process.env.JOB;
Object.assign(process.env, env);
const child = spawn(process.execPath, args, { cwd, stdio: port ? 'pipe' : 'inherit' });

// Nothing may outlast its test by long and keep Wine's server up.
setTimeout(() => child.kill(), 150_000).unref();

if (port) {
  const socket = connect(port, '127.0.0.1');
  socket.pipe(child.stdin, { end: false });
  child.stdout.pipe(socket);
  socket.on('error', () => undefined).on('close', endAsTheEditorDoes);
  child.on('close', () => socket.destroy());
} else {
  process.on('SIGINT', () => undefined);
  child.on('exit', (code) => process.exit(code));
}

/** VS Code runs `taskkill /F /T` on a debug adapter. Wine's has no `/T`. */
function endAsTheEditorDoes() {
  if (child.exitCode !== null || child.killed) {
    return;
  }
  if (!isWine) {
    execFileSync('taskkill', ['/F', '/T', '/PID', String(child.pid)]);
    return;
  }
  const query = ['process', 'get', 'ParentProcessId,ProcessId'];
  // Not a pipe: the first query starts services that would inherit it, and never close it.
  const file = join(env.TEMP, 'processes.txt');
  const stdio = ['ignore', openSync(file, 'w'), 'ignore'];
  execFileSync('C:\\windows\\system32\\wbem\\wmic.exe', query, { stdio });
  const table = readFileSync(file, 'utf16le');
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map((row) => row.slice(1).map(Number));
  const tree = new Set([child.pid]);
  for (const member of tree) {
    rows.filter(([parent]) => parent === member).forEach(([, pid]) => tree.add(pid));
  }
  tree.forEach((pid) => process.kill(pid));
}
