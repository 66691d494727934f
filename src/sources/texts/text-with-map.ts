import type { Script } from '../../model/profile';
import { isWebpackUrl } from '../maps/read-source-map';
import { SourceMap, type MapContext } from '../maps/source-map';
import { locationOfUrl } from '../paths/locations';
import type { SourceFile } from './source-file';

/** The text in which a script's recorded positions lie, and its way back to the originals. */
export interface TextWithMap {
  file: SourceFile;
  map?: SourceMap;
  /** A test runner's wrapper was taken off, so the columns of the first line mean nothing. */
  wasWrapped: boolean;
}

/** jest and vitest run a module inside a function that starts on the module's first line. */
const WRAPPERS = [
  { start: /^\(\{"Object\.<anonymous>":function\([^)]*\)\{/, end: '\n}});' },
  { start: /^'use strict';async \(__vi[^)]*\)=>\{\{/, end: '\n}}' },
];
const TYPESCRIPT_FILE = /\.([cm]?ts|tsx)$/;
const STRIPPED_TYPES_TRAILER = /\n\n\/\/# sourceURL=.*\s*$/;

export function loadTextWithMap(script: Script, context: MapContext): TextWithMap {
  const location = context.relocate(locationOfUrl(script.url));
  const ran = (script.text ?? context.read(location))?.replace(/^\uFEFF/, '');
  const file: SourceFile = { location, url: script.url, text: ran && unwrap(ran) };
  const wasWrapped = file.text?.length !== ran?.length;
  const map = SourceMap.load([file], context, script.sourceMapUrl);
  if (map || isWebpackUrl(location)) {
    const isGenerated = isWebpackUrl(location) || map?.hasOriginalAt(location);
    return { file: { ...file, isGenerated }, map, wasWrapped };
  }
  const isTypeScript = script.text !== undefined && TYPESCRIPT_FILE.test(location);
  return { file: isTypeScript ? withTypes(file, context) : file, wasWrapped };
}

function unwrap(text: string): string {
  const wrapper = WRAPPERS.find(({ start, end }) => start.test(text) && text.endsWith(end));
  return wrapper ? text.slice(0, -wrapper.end.length).replace(wrapper.start, '') : text;
}

/**
 * Node blanks types out and leaves all else in place, so the file itself can stand for what ran.
 * Any other compiler that leaves no map has moved the lines.
 */
function withTypes(file: SourceFile, context: MapContext): SourceFile {
  const { location, text = '' } = file;
  const original = context.read(location);
  const code = text.replace(STRIPPED_TYPES_TRAILER, '');
  if (original?.length === code.length && keepsWordsInPlace(code, original)) {
    return { ...file, text: original };
  }
  if (original !== undefined && code === text) {
    context.onProblem('missing', location);
    return { ...file, isGenerated: true };
  }
  return { ...file, text: code };
}

function keepsWordsInPlace(code: string, original: string): boolean {
  return [...code.matchAll(/\w+/g)].every((word) => original.startsWith(word[0], word.index));
}
