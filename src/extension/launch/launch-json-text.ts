/** Adds a configuration to the text of a launch.json, and changes nothing else in it. */
import { createScanner, findNodeAtLocation, getNodeValue, parseTree } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';

export interface Addition {
  text: string;
  /** With a number after it if another configuration has that name. */
  name: string;
  /** Where the new configuration starts. */
  offset: number;
  isOnlyOne: boolean;
}

const EMPTY_FILE = '{\n  "version": "0.2.0",\n  "configurations": []\n}\n';
const BROKEN = 'launch.json has an error, so nothing was added; mend it and try again.';

export function addConfiguration(original: string, configuration: { name: string }): Addition {
  const text = withConfigurations(original);
  const list = findNodeAtLocation(treeOf(text), ['configurations']);
  if (list?.type !== 'array') {
    throw new Error(BROKEN);
  }
  const names = (getNodeValue(list) as ({ name?: unknown } | null)[]).map((other) => other?.name);
  let { name } = configuration;
  for (let number = 2; names.includes(name); number++) {
    name = `${configuration.name} (${number})`;
  }
  const member = JSON.stringify({ ...configuration, name }, null, indentOf(text));
  return { ...append(text, list, member), name, isOnlyOne: names.length === 0 };
}

function withConfigurations(text: string): string {
  if (holdsOnlyComments(text)) {
    return text.trim() ? `${text}\n${EMPTY_FILE}` : EMPTY_FILE;
  }
  const root = treeOf(text);
  const hasList = findNodeAtLocation(root, ['configurations']) !== undefined;
  return hasList ? text : append(text, root, '"configurations": []').text;
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root?.type !== 'object' || errors.length > 0) {
    throw new Error(BROKEN);
  }
  return root;
}

/**
 * Puts a member after everything in an array or object. The library's own `modify` would put it
 * between the last member and a comment on that.
 */
function append(text: string, parent: Node, member: string): { text: string; offset: number } {
  const last = parent.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : parent.offset + 1;
  const closing = parent.offset + parent.length - 1;
  const trailer = text.slice(lastEnd, closing).trimEnd();
  const comma = last && holdsOnlyComments(trailer) ? ',' : '';

  const lineStart = text.lastIndexOf('\n', parent.offset) + 1;
  const margin = /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '';
  const outerBreak = (text.includes('\r\n') ? '\r\n' : '\n') + margin;
  const innerBreak = outerBreak + indentOf(text);
  const before = text.slice(0, lastEnd) + comma + trailer + innerBreak;
  const after = outerBreak + text.slice(closing);
  return { text: before + member.replaceAll('\n', innerBreak) + after, offset: before.length };
}

function indentOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function holdsOnlyComments(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
}
