import type { Mapping, PerfFrame } from './perf-script';

/**
 * V8's builtins lie in Node's own file, and its log gives their addresses. For code in a file, old
 * versions of perf print the address too, but new ones print the offset in the file.
 */
export class MappedFiles {
  private readonly mappings = new Map<string, Mapping[]>();
  private printsOffsets = false;

  add(mapping: Mapping): void {
    // Generated code is in memory named `//anon`, or has a name that is not a path at all.
    if (/^\/[^/]/.test(mapping.file)) {
      this.mappings.set(mapping.file, [mapping, ...this.mappingsOf(mapping.file)]);
    }
  }

  /** V8 may map its builtins again for each thread. `isKnown` picks out this thread's copy. */
  addressesOf(frames: PerfFrame[], isKnown: (address: number) => boolean): number[] {
    // The C library is at the base of every stack, and its offsets are far below its addresses.
    this.printsOffsets ||= frames.some(({ file, address }) => {
      const mappings = this.mappingsOf(file);
      return mappings.length > 0 && mappings.every(({ start }) => address < start);
    });
    return frames.map(({ file, address }) => {
      const candidates = (this.printsOffsets ? this.mappingsOf(file) : [])
        .filter(({ offset, size }) => offset <= address && address < offset + size)
        .map(({ start, offset }) => start + address - offset);
      return candidates.find(isKnown) ?? candidates.at(0) ?? address;
    });
  }

  private mappingsOf(file: string): Mapping[] {
    return this.mappings.get(file) ?? [];
  }
}
