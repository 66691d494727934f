// Real listings, read by the editor's own tokeniser with the grammar in `syntaxes/`.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { runOf } from '../../src/engine/engine';
import { Tier } from '../../src/model/profile';
import { annotatedSource, assemblyListing } from '../../src/presentation/listing-text';
import { ROOT } from '../support/cli';
import { drawnProfile } from '../support/drawn-profile';
import { tracksOf } from '../support/tracks';

const SOURCE = 'function f(x) {\n  x *= 3; // "│"\n  return x + `\n`;\n}';
// imul eax, eax, 3; jo far away; add eax, 1; jne to the start; ret
const BYTES = [0x6b, 0xc0, 3, 0x0f, 0x80, 0, 0, 1, 0, 0x83, 0xc0, 1, 0x75, 0xf2, 0xc3];

let grammar: textmate.IGrammar;
beforeAll(async () => {
  const wasm = createRequire(__filename).resolve('vscode-oniguruma/release/onig.wasm');
  await oniguruma.loadWASM(readFileSync(wasm));
  const path = join(ROOT, 'syntaxes', 'heatline-listing.tmLanguage.json');
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, 'utf8'), path),
  });
  grammar = (await registry.loadGrammar('source.heatline-listing'))!;
});

/** The innermost scope of each token. */
function scopes(listing: string) {
  let state = textmate.INITIAL;
  return Object.fromEntries(
    listing.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.map((token) => [
        line.slice(token.startIndex, token.endIndex).trim(),
        token.scopes.at(-1)!.replace('.heatline-listing', ''),
      ]);
    }),
  );
}

function openRun() {
  const profile = drawnProfile('95 f#1:2\n5 f#1:3', {
    run: { collector: 'perf' },
    files: { '/app/x.js': SOURCE },
  });
  const ranges = [
    { offset: 0, frame: 0 },
    { offset: 9, frame: 1 },
  ];
  const bytes = Uint8Array.from(BYTES);
  profile.codes = [
    { function: 0, tier: Tier.TurboFan, architecture: 'x64', address: 0, bytes, ranges },
  ];
  const { samples } = tracksOf(profile)[0];
  samples.code = new Int32Array(100);
  samples.codeOffset = samples.stack.map((_, row) => (row < 95 ? 0 : 12));
  return runOf(profile, { workspaceFolders: [] });
}

it('lists each statement with its instructions and their samples', async () => {
  const { text } = assemblyListing(await (await openRun()).assembly({}, 0, 2));
  expect(text.replace(/ +/g, ' ').split('\n').slice(2)).toEqual([
    '; f, TurboFan (optimised): 100%, 100 samples',
    '; self samples',
    ' 2 │ x *= 3; // "│"',
    ' 95% 95 0x0 ┊ imul eax, 3',
    ' 0x3 ┊ jo <other code>',
    ' 3 │ return x + `',
    ' 0x9 ┊ add eax, 1',
    ' 5.0% 5 0xc ┊ jne 0',
    ' 0xe ┊ ret',
  ]);
  expect(scopes(text)).toMatchObject({
    imul: 'keyword.other.mnemonic',
    eax: 'entity.name.type.register',
    '0xe': 'comment.other.offset',
    '95%': 'markup.deleted.hot-share',
    '5.0%': 'markup.changed.share',
    '95': 'constant.numeric.figure',
  });
});

it('colours annotated source a line at a time', async () => {
  const heat = (await openRun()).view('scriptHeat', {}, { script: 0 });
  expect(scopes(annotatedSource('/app/x.js', SOURCE.split('\n'), heat))).toMatchObject({
    '; /app/x.js': 'comment.line.semicolon',
    function: 'storage.type',
    return: 'keyword.control',
    '// "│"': 'comment.line',
    '4': 'entity.name.label.line-number',
  });
});
