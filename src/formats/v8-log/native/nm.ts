import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findSystemTool } from '../../io/system-tool';
import { SymbolTable } from './symbol-table';

const NM_LIMITS = { timeout: 60_000, maxBuffer: 512 * 1024 * 1024 };
/** Every Mac has this file. Without Xcode's tools it only opens a dialog that offers them. */
const APPLE_STUB = '/usr/bin/nm';
const XCODE_SELECT = '/usr/bin/xcode-select';

export type NmFailure = 'no-nm' | 'no-xcode' | 'no-symbols';

/** The functions of the file at an absolute path. */
export async function listSymbols(path: string): Promise<SymbolTable | NmFailure> {
  const nm = findSystemTool('nm');
  if (!nm) {
    return 'no-nm';
  }
  if (process.platform === 'darwin' && nm === APPLE_STUB && !(await hasXcodeTools())) {
    return 'no-xcode';
  }
  // A stripped file still has its exported symbols, which -D lists.
  for (const flags of ['-Cp', '-CpD']) {
    const table = SymbolTable.fromListing(await outputOf(nm, [flags, path]));
    if (table.starts.length > 0) {
      return table;
    }
  }
  return 'no-symbols';
}

/** It prints their folder, if there is one. */
async function hasXcodeTools(): Promise<boolean> {
  return (await outputOf(XCODE_SELECT, ['--print-path'])).length > 0;
}

/** Empty if the program fails. */
async function outputOf(program: string, args: string[]): Promise<Buffer> {
  try {
    const options = { ...NM_LIMITS, encoding: 'buffer' as const };
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch {
    return Buffer.alloc(0);
  }
}
