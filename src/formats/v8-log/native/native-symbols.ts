import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { countWhile } from '../../../model/count-while';
import { cacheEntry } from '../../io/file-cache';
import type { Library } from './libraries';
import { listSymbols, type NmFailure } from './nm';
import { SymbolTable } from './symbol-table';

const WINDOWS_BINARY = /\.(exe|dll)$/i;

/** Why a file has no table. */
export type MissingSymbols = NmFailure | 'no-file' | 'windows';

/** The name of the function that starts exactly at an address of the process. */
export function functionAt(
  table: SymbolTable,
  library: Library,
  address: number,
): string | undefined {
  const signature = table.signatureAt(addressInFile(table, library, address));
  return signature && shortName(signature);
}

/** The name of the function that holds an address of the process. */
export function functionAround(
  table: SymbolTable,
  library: Library,
  address: number,
): string | undefined {
  const inFile = addressInFile(table, library, address);
  const start = table.starts[countWhile(table.starts, (start) => start <= inFile) - 1];
  const signature = table.signatureAt(start);
  return signature && shortName(signature);
}

function addressInFile(table: SymbolTable, library: Library, address: number): number {
  // On Linux a library's symbols are offsets from where it is loaded. Those of a fixed-address
  // executable, and of any file on macOS, are addresses once the slide is added.
  const areAddresses = (table.starts.at(-1) ?? 0) + library.slide >= library.start;
  return address - (areAddresses ? library.slide : library.start);
}

/** Reads each file's symbols once, however many threads and processes had it loaded. */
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
  if (WINDOWS_BINARY.test(path)) {
    return 'windows';
  }
  // No other system's file is on a Windows machine, where a mere look at a path may call a server.
  const mayBeHere = process.platform !== 'win32' && isAbsolute(path);
  const stats = mayBeHere ? await stat(path).catch(() => undefined) : undefined;
  if (!stats?.isFile()) {
    return 'no-file';
  }
  const entry = cacheEntry('symbols-1', path);
  const cached = entry.read();
  const known = cached && SymbolTable.fromBytes(cached);
  if (known) {
    return known;
  }
  const table = await listSymbols(path);
  if (typeof table !== 'string') {
    entry.write(table.bytes);
  }
  return table;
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
