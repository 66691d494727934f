import { realpathSync } from 'node:fs';
import { attempt } from '../attempt';

const PACKAGE_MANAGER =
  /\/(np[mx]-cli|npm-prefix|corepack|yarn(-[\d.]+)?|pnp[mx]|np[mx])\.[cm]?js$/;
/** With these commands, a package manager is itself the program of interest. */
const OWN_WORK = ['install', 'i', 'ci', 'add', 'update', 'audit', 'ls', 'list', 'pack', 'dedupe'];

/**
 * The commands of packages that always run the program in another process, as paths under
 * `node_modules`. A package's other files are not among them: some run the program themselves.
 */
const WATCHERS = [
  'nodemon/bin/nodemon.js',
  'tsx/dist/cli.mjs',
  'tsx/dist/cli.cjs',
  'ts-node-dev/lib/bin.js',
  'node-dev/bin/node-dev',
  'supervisor/lib/cli-wrapper.js',
  'onchange/dist/bin.js',
  'chokidar-cli/index.js',
];
const WRAPPERS = [
  'cross-env/src/bin/cross-env.js',
  'cross-env/src/bin/cross-env-shell.js',
  'cross-env/dist/bin/cross-env.js',
  'cross-env/dist/bin/cross-env-shell.js',
  'dotenv-cli/cli.js',
  '@dotenvx/dotenvx/src/cli/dotenvx.js',
  'env-cmd/bin/env-cmd.js',
  'concurrently/dist/bin/concurrently.js',
  'concurrently/dist/bin/index.js',
  ...['npm-run-all', 'npm-run-all2'].flatMap((name) =>
    ['npm-run-all', 'run-p', 'run-s'].map((command) => `${name}/bin/${command}/index.js`),
  ),
];

/** Whether a process with this `process.argv` only starts the program, and is best left out. */
export function isStarter([, script, command]: string[]): boolean {
  // `node -e` has no script.
  const path = attempt(() => realpathSync(script).replaceAll('\\', '/')) ?? '';
  if (PACKAGE_MANAGER.test(path)) {
    return !OWN_WORK.includes(command);
  }
  return [...WATCHERS, ...WRAPPERS].some((file) => path.endsWith(`/node_modules/${file}`));
}

/** `process.argv` without the script through which a watcher loads the program in its process. */
export function programArguments(argv: string[]): string[] {
  const [executable, script = '', ...rest] = argv;
  return /[\\/]ts-node-dev[\\/]lib[\\/]wrap\.js$/.test(script) ? [executable, ...rest] : argv;
}
