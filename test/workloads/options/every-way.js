// Gives Node options to a child in every way that a program can. Run it in its own folder.
const { execSync, fork, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const threads = require('node:worker_threads');

const SETUP = '--require ./setup.js';
const stdio = 'inherit';
const node = (args, env) => spawnSync(process.execPath, args, { stdio, env });
const shell = (command, env) => execSync(command, { stdio, env });

/** Keeps one value for each flag, as Next.js does for its server's process. */
function oneValuePerFlag(options) {
  const values = new Map();
  for (const [, flag, value] of options.matchAll(/(--[\w-]+)[ =]("[^"]*"|\S+)/g)) {
    values.set(flag, [values.get(flag), value.replaceAll('"', '')].filter(Boolean).join(' '));
  }
  return [...values].map(([flag, value]) => `${flag}="${value}"`).join(' ');
}

async function startAll() {
  node(['member.js', 'emptyEnvironment'], {});
  node(['member.js', 'ownEnvironment'], { NODE_OPTIONS: SETUP });
  node(['--env-file=setup.env', 'member.js', 'envFile']);
  node(['--env-file-if-exists', 'setup.env', 'member.js', 'envFileIfExists']);
  node(['--env-file=setup.env', 'member.js', 'envFileHidden'], { NODE_OPTIONS: '' });
  node([__filename, 'rewrite'], { ...process.env, NODE_OPTIONS: SETUP });
  if (parseInt(process.versions.node) >= 22) {
    node(['--no-warnings', '--experimental-default-config-file', 'member.js', 'configFile']);
  }
  if (process.platform !== 'win32') {
    shell(`NODE_OPTIONS='${SETUP}' node member.js shellSets`);
    shell(`NODE_OPTIONS="$NODE_OPTIONS ${SETUP}" node member.js shellAdds`);
    shell('unset NODE_OPTIONS; node member.js shellClears');
    shell('true && node --env-file setup.env member.js shellEnvFile');
    shell('env -i PATH="$PATH" node member.js shellEmpties');
    shell(`NODE_OPTIONS='${SETUP}' "${process.execPath}" member.js shellFullPath`, {});
    shell('sh default-options.sh scriptDefaults');
  }
  const { Worker } = await import('node:worker_threads');
  const workers = {
    workerEnvironment: { env: { NODE_OPTIONS: SETUP } },
    workerFlags: { execArgv: ['--require', './setup.js'] },
    workerSharing: { env: threads.SHARE_ENV, execArgv: [] },
  };
  for (const [name, options] of Object.entries(workers)) {
    await once(new Worker('./member.js', { ...options, workerData: name }), 'exit');
  }
}

if (process.argv[2] === 'rewrite') {
  const NODE_OPTIONS = oneValuePerFlag(process.env.NODE_OPTIONS);
  fork('member.js', ['rewritten'], { env: { ...process.env, NODE_OPTIONS } });
} else {
  startAll();
}
