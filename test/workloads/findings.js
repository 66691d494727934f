// Three known causes of slowness, each for the same time: React's development build, a regular
// expression that backtracks, and synchronous I/O.
const { readFileSync } = require('node:fs');
const { createElement } = require('react');
const { renderToString } = require('react-dom/server');

function repeat(work) {
  for (const end = Date.now() + 400; Date.now() < end; ) work();
}
const items = () => Array.from({ length: 200 }, (_, key) => createElement('li', { key }, key));
const text = 'a'.repeat(18);

repeat(() => renderToString(createElement('ul', null, items())));
repeat(() => /^(a+)+b/.test(text));
repeat(() => readFileSync(__filename));
