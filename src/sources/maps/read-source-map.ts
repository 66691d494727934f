import { AnyMap, type SectionedSourceMapInput, type TraceMap } from '@jridgewell/trace-mapping';
import { unescape } from 'node:querystring';
import * as v from 'valibot';
import { isAbsolutePath, pathStyleOf, resolveLocation, segmentsOf } from '../paths/locations';
import { keptInPackage } from './package-sources';

export interface FileAccess {
  /** Gives the text at a location, from the run or from the disk. Never from the network. */
  read(location: string): string | undefined;
  /** The folder in which the program was started. */
  cwd?: string;
}

export interface SourceMapFile {
  trace: TraceMap;
  /** The text of the mappings, unless the map has sections. */
  encoded?: string;
  /** `text` is what the map embeds. A source without a name is `undefined`. */
  sources: ({ location: string; text?: string } | undefined)[];
}

export type MapFault = 'missing' | 'damaged';

const LAST_SECTION_LINE = 10_000_000;
const WEBPACK_URL = /^webpack(-internal)?:/;
const WEBPACK_PROBES = 5;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const texts = v.array(v.nullable(v.string()));
const mapSchema: v.GenericSchema = v.union([
  v.object({
    mappings: v.pipe(v.string(), v.regex(/^[\w+/,;]*$/)),
    sources: texts,
    sourcesContent: v.nullish(texts),
    sourceRoot: v.nullish(v.string()),
    names: v.nullish(texts),
  }),
  v.object({
    sections: v.array(
      v.object({
        offset: v.object({ line: v.pipe(count, v.maxValue(LAST_SECTION_LINE)), column: count }),
        map: v.lazy(() => mapSchema),
      }),
    ),
  }),
]);

export function isWebpackUrl(location: string): boolean {
  return WEBPACK_URL.test(location);
}

/** Reads the map that the file at `base` refers to. Its mappings are decoded on first use. */
export function readSourceMap(
  url: string,
  base: string,
  files: FileAccess,
): SourceMapFile | MapFault {
  const isInline = url.startsWith('data:');
  const location = isInline ? base : resolveLocation(unescape(url.replace(/[?#].*/, '')), base);
  const json = isInline ? textOfDataUrl(url) : files.read(location);
  if (json === undefined) {
    return 'missing';
  }
  const parsed = parseMap(json);
  if (!parsed) {
    return 'damaged';
  }
  const { trace } = parsed;
  const root = trace.sourceRoot ? trace.sourceRoot.replace(/\/?$/, '/') : '';
  const locations = trace.sources.map((source) => source && locate(source, root, location));
  const sources = placeWebpackSources(locations, location, files).map((source, index) =>
    source
      ? { location: keptInPackage(source, base), text: trace.sourcesContent?.[index] ?? undefined }
      : undefined,
  );
  return { ...parsed, sources };
}

function textOfDataUrl(url: string): string {
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  return url.endsWith(';base64', comma) ? Buffer.from(data, 'base64').toString() : unescape(data);
}

function parseMap(json: string): Omit<SourceMapFile, 'sources'> | undefined {
  try {
    // The format allows a first line that keeps a browser from running the map as a script.
    const map: unknown = JSON.parse(json.replace(/^\)\]\}.*/, ''));
    if (!v.is(mapSchema, map)) {
      return undefined;
    }
    const { mappings, sections } = map as { mappings?: string; sections?: unknown };
    return {
      trace: new AnyMap(map as SectionedSourceMapInput),
      encoded: sections === undefined ? mappings : undefined,
    };
  } catch {
    return undefined;
  }
}

function locate(source: string, root: string, base: string): string {
  if (isAbsolutePath(source) || /^[\w-]+:/.test(source)) {
    return resolveLocation(source, base);
  }
  return resolveLocation(root.startsWith('file:') ? root + source : unescape(root + source), base);
}

/**
 * webpack names a source `webpack://project/./src/a.ts`, from a folder that it does not name.
 * That is the nearest folder in which the first sources exist, going up from the map or, for code
 * in an `eval`, from the working folder.
 */
function placeWebpackSources(
  locations: (string | null)[],
  mapLocation: string,
  files: FileAccess,
): (string | null)[] {
  const relativePaths = locations.map((location) =>
    location && isWebpackUrl(location) ? /^[^/]*\/\/[^/]*\/([^?]+\.\w+)/.exec(location)?.[1] : null,
  );
  const probes = relativePaths.flatMap((path) => (path && !/node_modules/.test(path) ? path : []));
  let folder = isAbsolutePath(mapLocation) ? resolveLocation('.', mapLocation) : (files.cwd ?? '');
  const style = pathStyleOf(folder);
  for (let left = segmentsOf(folder).length; left > 0; left--, folder = style.dirname(folder)) {
    const exists = (path: string): boolean => files.read(style.join(folder, path)) !== undefined;
    if (probes.slice(0, WEBPACK_PROBES).some(exists)) {
      return relativePaths.map((path, index) =>
        path ? style.join(folder, path) : locations[index],
      );
    }
  }
  return locations;
}
