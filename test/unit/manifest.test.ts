import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { parseAttributes } from '../../src/debug/attributes';
import { RANGES } from '../../src/protocol/debug';
import { ROOT } from '../support/cli';

const { contributes } = manifest;
const [{ configurationAttributes, configurationSnippets }] = contributes.debuggers;
const attributes = Object.entries(configurationAttributes).flatMap(([request, { properties }]) =>
  Object.entries(properties).map(([name, schema]) => ({ request, name, schema })),
);

test('menus, welcome texts and the walkthrough name only commands that exist', () => {
  const declared = contributes.commands.map(({ command }) => command);
  const uses = JSON.stringify([
    contributes.menus,
    contributes.viewsWelcome,
    contributes.walkthroughs,
  ]);
  const named = [...uses.matchAll(/command(?::|":")(heatline\.\w+)/gi)].map((match) => match[1]);
  expect(named).toContain('heatline.profileExample');
  expect(named.filter((command) => !declared.includes(command))).toEqual([]);
});

test('every view has a text for when it is empty, and every step of the walkthrough its page', () => {
  const welcomed = contributes.viewsWelcome.map(({ view }) => view);
  expect(contributes.views.heatline.filter(({ id }) => !welcomed.includes(id))).toEqual([]);
  const pages = contributes.walkthroughs[0].steps.map(({ media }) => media.markdown);
  expect(pages.filter((page) => !existsSync(join(ROOT, page)))).toEqual([]);
});

test('every setting and launch attribute has a description', () => {
  const settings = Object.entries(contributes.configuration.properties);
  const all = [...attributes, ...settings.map(([name, schema]) => ({ name, schema }))];
  expect(all.filter(({ schema }) => !schema.description && !schema.markdownDescription)).toEqual(
    [],
  );
});

test.for(attributes)('the adapter checks $request attribute $name', ({ request, name, schema }) => {
  expect(() => parseAttributes(request, { [name]: [[]] })).toThrow(`"${name}`);
  if (name in RANGES) {
    expect([schema.minimum, schema.maximum]).toEqual(RANGES[name]);
  }
});

test.for(configurationSnippets)('the adapter accepts the snippet $label', ({ body }) => {
  const chosenProcess = body.request === 'attach' && !body.port ? { processId: 1 } : {};
  expect(parseAttributes(body.request, { ...body, ...chosenProcess }).name).toBe(body.name);
});
