import { expect, test } from 'vitest';
import { magicComment } from '../../src/model/magic-comment';

test.each([
  ['x;\n//# sourceMappingURL=a.js.map\n', 'a.js.map'],
  ['x;\n/*@ sourceMappingURL=a.js.map */', 'a.js.map'],
  ['x;\r\n//# sourceMappingURL=data:,a\r\n//# sourceURL=/a.js\n}});', 'data:,a'],
  ['write(`\n//# sourceMappingURL=${url}\n`);', undefined],
  ['x = "//# sourceMappingURL=";', undefined],
  ['x; // sourceMappingURL=a.js.map', undefined],
])('the source map of %j is %s', (text, url) => {
  expect(magicComment(text, 'sourceMappingURL')).toBe(url);
});
