import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { TextLines } from '../../../src/model/text-lines';
import { findFunctionBodies } from '../../../src/sources/syntax/function-bodies';
import { Outline } from '../../../src/sources/syntax/outline';
import { ROOT } from '../../support/cli';

function functionsIn(text: string, location = 'a.js') {
  const outline = Outline.of(text, new TextLines(text), location)!;
  const all = [outline.topLevel];
  for (const func of all) {
    all.push(...outline.contentsOf(func).functions);
  }
  return all.slice(1);
}

/** TypeScript's parser shares no code with the outline. */
function endsByTypeScript(text: string) {
  const ends: number[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isFunctionLike(node) && 'body' in node && node.body) {
      ends.push(node.end);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('a.js', text, ts.ScriptTarget.Latest));
  return ends.sort();
}

describe('the name of a function', () => {
  it.each([
    ['rows.map((row) => row)', 'rows.map callback'],
    ['this.rows.filter(ok).map((row) => row)', 'rows.filter(…).map callback'],
    ["app.get('/x', async () => {})", "app.get('/x') callback"],
    ['new Promise(() => {})', 'new Promise callback'],
    ['(0, tools_1.each)(rows, () => {})', 'tools_1.each callback'],
    ['const f = ok ? function () {} : null', 'f'],
    ['const f = function () {}.bind(this)', 'f'],
    ['exports.a.b = () => {}', 'exports.a.b'],
    ["x = { 'a-b': () => {} }", 'a-b'],
    ['x = { [Symbol.iterator]() {} }', '[Symbol.iterator]'],
    ['class A { get size() {} }', 'get size'],
    ['class A { constructor() {} }', 'A'],
    ['class A { #step = () => {} }', '#step'],
    ['export default () => {}', 'default'],
    ['(() => {})()', '(called at once)'],
    ["<a onClick={() => {}}>it's</a>", 'onClick'],
  ])('in %s is %s', (text, name) => {
    expect(functionsIn(text)[0].name).toBe(name);
  });

  it('comes with the names around it', () => {
    const text = 'class A<T> { @log run(x: T): void { const f = <number>(() => 1); } }';
    expect(functionsIn(text, 'a.ts').map(({ scope, name }) => [scope, name])).toEqual([
      ['A', 'run'],
      ['A > run', 'f'],
    ]);
  });
});

describe('parsing one body at a time', () => {
  const filler = `work('${'x'.repeat(40)}');`;
  const traps = [
    'if (a) /}/.test(b); x = a / b / c; y = a++ / 2;',
    'x = `}${[1].map(() => { return `{`; })}`; // }',
    String.raw`x = '\'}' + "{" + /[/}]/; /* } */`,
    `class A extends mixin(B) { m() { ${filler} } }`,
    `x = { catch() { ${filler} } }; for await (const y of x) { (() => { ${filler} })(); }`,
    `function g(h = () => { ${filler} }) { ${filler} return () => 1; }`,
  ];

  it.each(traps)('is not misled by %s', (trap) => {
    const text = `async function f() {\n${filler}${trap}\n}\nfunction last() { ${filler} }`;
    expect(findFunctionBodies(text)).toHaveLength(2);
    expect(
      functionsIn(text)
        .map(({ end }) => end)
        .sort(),
    ).toEqual(endsByTypeScript(text));
  });

  it.each(['commander/lib/command.js', 'preact/dist/preact.mjs'])('finds all in %s', (path) => {
    const text = readFileSync(join(ROOT, 'node_modules', path), 'utf8');
    expect(findFunctionBodies(text).length).toBeGreaterThan(10);
    expect(
      functionsIn(text)
        .map(({ end }) => end)
        .sort(),
    ).toEqual(endsByTypeScript(text));
  });
});

describe('a body that may need no parsing', () => {
  const outlineOf = (text: string) => Outline.of(text, new TextLines(text), 'a.js')!;

  /** For each line: whether it has code, and which function starts its last token. */
  function factsOfLines(text: string, outline: Outline) {
    return text.split('\n').map((content, index) => {
      const line = index + 1;
      const func = outline.functionAt(outline.lines.spanOf(line).start + content.search(/\S?\s*$/));
      return [line, func.start, outline.ownsLine(func, line), outline.hasCodeOn(line)];
    });
  }

  function expectSameAsParsed(text: string) {
    const parsed = outlineOf(text);
    parsed.onlyFunctionNamed('any');
    expect(factsOfLines(text, outlineOf(text))).toEqual(factsOfLines(text, parsed));
  }

  const around = (code: string) => `function f() {\nwork('${'x'.repeat(40)}');\n${code}\n}\n`;

  it.each([
    '// note',
    '/*\nnote\n*/',
    'x = () =>\nb',
    'x = function () {\nb\n}',
    'x = class extends (A) {\nm() {\nb\n}\n}',
    'x = {\ncatch(error) {\nb\n}\n}',
    'x = undo\n({\nm() {\nb\n}\n})',
  ])('is parsed if it holds %j', (code) => expectSameAsParsed(around(code)));

  it('is left alone if it holds only statements', () => {
    const text = around('if (a) {\nb(c / 2);\n} else {\n\ntry {\nd();\n} finally {\n}\n}');
    const outline = outlineOf(text);
    factsOfLines(text, outline);
    expect(outline.topLevel.contents.functions[0].unparsed).toBeDefined();
    expectSameAsParsed(text);
  });

  it('still has its statements found, whatever was parsed before', () => {
    const text = `const a = 1, f = function () { work('${'x'.repeat(40)}'); }, z = 1;`;
    const outline = outlineOf(text);
    expect(outline.hasStatementStart({ start: 1, end: text.length })).toBe(true);
    expect(outline.hasStatementStart({ start: 1, end: text.indexOf('work') })).toBe(false);
  });

  it.each(['commander/lib/command.js', 'ws/lib/websocket.js'])('changes nothing in %s', (path) =>
    expectSameAsParsed(readFileSync(join(ROOT, 'node_modules', path), 'utf8')),
  );
});
