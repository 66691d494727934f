import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import { countWhile } from '../../model/count-while';
import { HEX_DIGITS } from './escapes';

const NM_LIMITS = { timeout: 60_000, maxBuffer: 512 * 1024 * 1024 };
const NEWLINE = 0x0a;
/** The letters by which `nm` marks code: plain, weak and indirect. */
const CODE_TYPES = new Set(Buffer.from('tTwWi'));

/** An executable or a shared library in a process. */
export interface Library {
  path: string;
  /** Where the file's first byte is mapped, or would be. */
  start: number;
  end: number;
  /** On macOS, what was added to the file's addresses. */
  slide: number;
}

export function libraryAt(libraries: readonly Library[], address: number): Library | undefined {
  return libraries.find(({ start, end }) => start <= address && address < end);
}

interface NativeFunction {
  name: string;
  /** Of the address in the function. */
  offset: number;
}

/** Why a file has no table. */
export type MissingSymbols = 'no-nm' | 'no-file' | 'no-symbols';

/**
 * The functions of an executable or a library, from `nm`. Node has 100,000 and a profile needs a
 * few dozen, so the listing stays bytes until a name is asked for.
 */
class SymbolTable {
  /** In the listing's order: where each function starts, and where its name is in the listing. */
  private readonly starts: number[] = [];
  private readonly nameOffsets: number[] = [];
  private sortedStarts: Float64Array | undefined;

  /** Lines are such as `0000000000f7a6f0 T v8::internal::Builtin_JsonParse(int, …)`. */
  constructor(private readonly listing: Buffer) {
    for (let at = 0; at < listing.length; at = this.endOfLine(at) + 1) {
      let start = 0;
      for (; HEX_DIGITS[listing[at]] >= 0; at++) {
        start = start * 16 + HEX_DIGITS[listing[at]];
      }
      if (start > 0 && CODE_TYPES.has(listing[at + 1])) {
        this.starts.push(start);
        this.nameOffsets.push(at + 3);
      }
    }
  }

  get isEmpty(): boolean {
    return this.starts.length === 0;
  }

  /** The last function that starts at or before an address of the process. */
  functionAt(library: Library, address: number): NativeFunction | undefined {
    const sorted = (this.sortedStarts ??= Float64Array.from(this.starts).sort());
    // A library counts from its own start; an executable with a fixed address does not.
    const isFixed = sorted[0] + library.slide >= library.start;
    const inFile = address - (isFixed ? library.slide : library.start);
    const start = sorted[countWhile(sorted, (at) => at <= inFile) - 1] as number | undefined;
    if (start === undefined) {
      return undefined;
    }
    const nameOffset = this.nameOffsets[this.starts.indexOf(start)];
    const signature = this.listing.toString('utf8', nameOffset, this.endOfLine(nameOffset));
    return { name: shortName(signature), offset: inFile - start };
  }

  private endOfLine(from: number): number {
    const newline = this.listing.indexOf(NEWLINE, from);
    return newline < 0 ? this.listing.length : newline;
  }
}

/** Runs `nm` once for each file, however many threads and processes had it loaded. */
export class NativeSymbols {
  private readonly tables = new Map<string, Promise<SymbolTable | MissingSymbols>>();

  /** Call it early: `nm` takes a few tenths of a second on Node, and runs beside this process. */
  tableOf(path: string): Promise<SymbolTable | MissingSymbols> {
    const table = this.tables.get(path) ?? readSymbolTable(path);
    this.tables.set(path, table);
    return table;
  }
}

/** `path` comes from a log, so it is only ever the argument of `nm`, and only if it is a file. */
async function readSymbolTable(path: string): Promise<SymbolTable | MissingSymbols> {
  const stats = isAbsolute(path) ? await stat(path).catch(() => undefined) : undefined;
  if (!stats?.isFile()) {
    return 'no-file';
  }
  // A stripped file still has its exported symbols, which -D lists.
  for (const flags of [['-Cp'], ['-CpD']]) {
    try {
      const options = { ...NM_LIMITS, encoding: 'buffer' as const };
      const { stdout } = await promisify(execFile)('nm', [...flags, path], options);
      const table = new SymbolTable(stdout);
      if (!table.isEmpty) {
        return table;
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
        return 'no-nm';
      }
    }
  }
  return 'no-symbols';
}

/** `void node::(anonymous namespace)::Slice<(node::encoding)1>(Args const&)` is `node::Slice`. */
export function shortName(signature: string): string {
  let name = signature.replaceAll('(anonymous namespace)::', '');
  for (let previous = ''; name !== previous;) {
    previous = name;
    name = name.replace(/<[^<>]*>/g, '');
  }
  const withoutParameters = name.split(/[(@]/)[0].trim();
  return withoutParameters
    .slice(withoutParameters.lastIndexOf(' ') + 1)
    .replace('v8::internal::', '');
}
