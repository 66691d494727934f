// An asynchronous request handler, whose statements spend their time in libraries and in Node. Each `lap(N)` ends the
// statement on line N, and the program prints each line's milliseconds, so a plain run is the truth.
const { parse } = require('@babel/parser');
const { diffLines } = require('diff');
const { inspect } = require('node:util');
const semver = require('semver');
const v = require('valibot');

const versions = Array.from({ length: 150 }, (_, id) => `${id % 7}.${id % 11}.${id}`);
const source = Array.from({ length: 25 }, (_, id) => `export const f${id} = (a, b) => a.map((c) => c + b * ${id});`).join('\n');
const edited = source.replaceAll('b * 1', 'b / 1');
const manifest = { name: 'demo', files: versions.map((version) => ({ path: `${version}.js`, size: 10 })) };
const schema = v.object({ name: v.string(), files: v.array(v.object({ path: v.pipe(v.string(), v.endsWith('.js')), size: v.number() })) });

async function publish(body) {
  await null;
  last = performance.now();
  const checked = v.parse(schema, body);
  lap(18);
  const newest = semver.maxSatisfying(versions, '^3.2.0 || ~5.1');
  lap(20);
  const tree = parse(source, { sourceType: 'module' });
  lap(22);
  const changes = diffLines(source, edited);
  lap(24);
  const note = inspect(checked.files.slice(0, 40));
  lap(26);
  const copy = structuredClone(checked);
  lap(28);
  return [newest, tree, changes, note, copy];
}

const spent = {};
let last = 0;
function lap(line) {
  const now = performance.now();
  spent[line] = (spent[line] ?? 0) + now - last;
  last = now;
}
(async () => {
  for (let request = 0; request < 2500; request++) await publish(manifest);
  console.log(JSON.stringify(spent));
})();
