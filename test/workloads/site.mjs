// A static site's build, whose statements spend their time in libraries. Each `lap(N)` ends the statement on line N,
// and the program prints each line's milliseconds, so a plain run is the truth.
import Handlebars from 'handlebars';
import yaml from 'js-yaml';
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import postcss from 'postcss';
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';

const frontMatter = yaml.dump({ title: 'Prices', rows: Array.from({ length: 40 }, (_, id) => ({ id, name: `row ${id}` })) });
const styles = Array.from({ length: 60 }, (_, id) => `.row-${id} { color: #${100 + id}; margin: ${id}px 0 }`).join('\n');
const list = createElement('ul', null, ...Array.from({ length: 150 }, (_, id) => createElement('li', { className: 'row' }, id)));
const layout = '<h1>{{title}}</h1>{{#each rows}}<a id="{{id}}">{{name}}</a>{{/each}}';

function buildPage() {
  const data = yaml.load(frontMatter);
  lap(17);
  const head = Handlebars.compile(layout)(data);
  lap(19);
  const css = postcss.parse(styles).toString();
  lap(21);
  const body = renderToString(list);
  lap(23);
  const packed = gzipSync(head + css + body);
  lap(25);
  const tag = createHash('sha512').update(body.repeat(20)).digest('hex');
  lap(27);
  return packed.length + tag.length;
}

const spent = {};
let last = performance.now();
function lap(line) {
  const now = performance.now();
  spent[line] = (spent[line] ?? 0) + now - last;
  last = now;
}
for (let page = 0; page < 2000; page++) buildPage();
console.log(JSON.stringify(spent));
