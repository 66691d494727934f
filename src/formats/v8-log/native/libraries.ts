import { unescapeText } from '../records/escapes';
import type { LogRecord } from '../records/log-record';

/** Where macOS's linker puts an executable's first byte. Its code follows the header. */
const MACH_O_BASE = 2 ** 32;

/** An executable or a shared library in a process. */
export interface Library {
  path: string;
  /** Where the file's first byte is mapped, or would be. On macOS, where its code starts. */
  start: number;
  end: number;
  /** On macOS, what was added to the file's addresses. */
  slide: number;
}

/** The files that a log lists as loaded, of which the executable is the first. */
export class Libraries {
  private readonly list: Library[] = [];
  private slidesTwice = false;

  get isEmpty(): boolean {
    return this.list.length === 0;
  }

  /** Reads the fields of a `shared-library` record. */
  read(record: LogRecord): void {
    const path = decodePath(record.field());
    const start = record.address();
    const end = record.address();
    const slide = record.hasMore ? record.integer() : 0;
    if (this.isEmpty) {
      // Some versions of V8 add the slide to an address that has it already, for every file.
      this.slidesTwice = slide > 0 && start - 2 * slide >= MACH_O_BASE;
    }
    const excess = this.slidesTwice ? slide : 0;
    this.list.push({ path, start: start - excess, end: end - excess, slide });
  }

  /** Node keeps V8 in its executable, or in a `libnode` or `libv8` beside it. */
  mayHoldV8({ path }: Library): boolean {
    return path === this.list[0].path || /[\\/](node|lib(node|v8))[^\\/]*$/.test(path);
  }

  at(address: number): Library | undefined {
    return this.list.find(({ start, end }) => start <= address && address < end);
  }
}

/** Unlike a script's name, whose escapes are characters, a path's escapes are bytes of UTF-8. */
function decodePath(field: Buffer): string {
  const path = Buffer.from(unescapeText(field), 'latin1').toString('utf8');
  return path.replace(/^"(.*)"$/, '$1');
}
