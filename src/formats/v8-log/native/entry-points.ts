import { win32 } from 'node:path';
import { Column } from '../../../model/column';
import { FunctionKind, type FunctionIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { SampleList } from '../../../model/sample-list';
import type { Libraries, Library } from './libraries';
import { functionAt, type MissingSymbols, type NativeSymbols } from './native-symbols';

/** An address that JavaScript called, and the samples that wait for its name. */
interface Called {
  library: Library | undefined;
  rows: Column<Int32Array>;
  func?: FunctionIndex;
}

const WHAT_IS_MISSING: Record<MissingSymbols | 'other-build', string> = {
  'no-nm': '`nm` is not on the PATH; install binutils to see their names',
  'no-xcode': "Xcode's tools are not installed; run xcode-select --install to see their names",
  windows: 'Windows keeps their names in a .pdb file, which Heatline does not read',
  'no-file': 'that file is not on this machine; open the log where it was made to see their names',
  'no-symbols': 'it has no symbols; use an unstripped build to see their names',
  'other-build':
    'its symbols do not match the addresses; use the same, unstripped build to see their names',
};

/** Names the C++ functions that one thread called. `nm` is slow, so names are filled in later. */
export class EntryPoints {
  private readonly called = new Map<number, Called>();

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly samples: SampleList,
    private readonly libraries: Libraries,
    private readonly symbols: NativeSymbols,
  ) {}

  add(row: number, address: number): void {
    let called = this.called.get(address);
    if (!called) {
      const library = this.libraries.at(address);
      called = { library, rows: new Column(Int32Array) };
      this.called.set(address, called);
      if (library) {
        void this.symbols.tableOf(library.path);
      }
    }
    called.rows.push(row);
  }

  /** Gives every sample so far its entry point. */
  async resolve(): Promise<void> {
    const unnamed = [...this.called.values()].filter(({ func }) => func === undefined);
    for (const library of new Set(unnamed.map((called) => called.library))) {
      await this.nameCallsInto(library);
    }
    // An addon is loaded after V8 has listed the libraries. On Windows it may list none at all.
    const unlisted = this.libraries.isEmpty ? '(native code)' : '(native addon)';
    for (const called of this.called.values()) {
      called.func ??= this.nativeFunction(unlisted);
      for (const row of called.rows.toArray()) {
        this.samples.entryPoint.set(row, called.func);
      }
      called.rows = new Column(Int32Array);
    }
  }

  private async nameCallsInto(library: Library | undefined): Promise<void> {
    if (!library) {
      return;
    }
    const calls = [...this.called].filter(([, called]) => called.library === library);
    const names = await this.namesOf(
      library,
      calls.map(([address]) => address),
    );
    if (typeof names === 'string') {
      this.builder.warn(
        `C++ entry points in ${library.path} are shown under that file's name, because ` +
          `${WHAT_IS_MISSING[names]}.`,
      );
    }
    const fallback = `(native code in ${win32.basename(library.path)})`;
    calls.forEach(([, called], index) => {
      const name = typeof names === 'string' ? undefined : names[index];
      called.func ??= this.nativeFunction(name ?? fallback);
    });
  }

  /**
   * An entry point is the very start of a function. If most are not, the file here is another
   * build than the one that ran, and the few that fit do so by chance.
   */
  private async namesOf(
    library: Library,
    addresses: number[],
  ): Promise<(string | undefined)[] | keyof typeof WHAT_IS_MISSING> {
    const table = await this.symbols.tableOf(library.path);
    if (typeof table === 'string') {
      return table;
    }
    const names = addresses.map((address) => functionAt(table, library, address));
    return 3 * names.filter(Boolean).length > names.length ? names : 'other-build';
  }

  private nativeFunction(name: string): FunctionIndex {
    return this.builder.functions.add({ name, kind: FunctionKind.Native });
  }
}
