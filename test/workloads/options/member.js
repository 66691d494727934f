// Spins in a function named by its argument, then prints all that it can see of its options.
const { workerData } = require('node:worker_threads');

const name = workerData ?? process.argv[2];
const body = 'for (let i = 0, end = Date.now() + 50; Date.now() < end || i < 1e5; i++);';
require('node:vm').runInThisContext(`(function ${name}() { ${body} })()`, `/${name}.js`);

const seen = {
  setup: globalThis.SETUP === true,
  options: process.env.NODE_OPTIONS?.trim(),
  flags: process.execArgv,
  ownVariables: Object.keys(process.env).filter((key) => /^heatline_(?!tools|corpus)/i.test(key)),
};
require('node:fs').writeSync(1, `${name} ${JSON.stringify(seen)}\n`);
