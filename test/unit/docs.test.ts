import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli';

const read = (path: string) => readFileSync(path, 'utf8').replace(/```[^]*?```/g, '');

function anchorsOf(path: string) {
  const headings = [...read(path).matchAll(/^#+ (.*)$/gm)].map((match) => match[1].toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\d _-]/gu, '').replaceAll(' ', '-'));
}

test.each(globSync(['README.md', 'docs/*.md'], { cwd: ROOT }))(
  'the links of %s lead somewhere',
  (page) => {
    const path = join(ROOT, page);
    const links = [...read(path).matchAll(/\]\((?!https:)([^)\s]+)\)/g)].map((match) => match[1]);
    const isDead = (link: string) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(path), file) : path;
      // The extension ships `docs/` alone, so no page of it may lead outside.
      const isShipped = !file.startsWith('..');
      return !isShipped || !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    };
    expect(links.filter(isDead)).toEqual([]);
  },
);
