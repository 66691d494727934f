import type { CompiledCode } from './compiled-code';

/** Where a code object was from some time on. The garbage collector moves code. */
export interface Placement {
  code: CompiledCode;
  start: number;
  /** Milliseconds on the log's clock. */
  since: number;
}

/**
 * V8 may copy its builtins next to the code that it compiles, and does not log the copy. This
 * stands for an address that is in no library and in no logged code.
 */
export const COPIED_BUILTIN: Placement = {
  code: { kind: 'builtin', name: '', size: 0 },
  start: 0,
  since: 0,
};

const PAGE_SIZE = 2048;

/**
 * Which code was at an address at a time. V8 does not log that code has died, so a placement
 * holds until a later one covers the address.
 */
export class AddressMap {
  /** Grows whenever an address that had code gets other code. */
  overwrites = 0;
  /** The placements that touch each page, oldest first. */
  private readonly pages = new Map<number, Placement[]>();

  place(code: CompiledCode, start: number, since: number): void {
    const placement = { code, start, since };
    const end = start + code.size;
    const overlaps = (old: Placement): boolean =>
      old.start < end && start < old.start + old.code.size;
    for (let page = pageOf(start); page <= pageOf(end - 1); page++) {
      const placements = this.pages.get(page);
      if (placements) {
        this.overwrites += placements.findLast(overlaps) ? 1 : 0;
        placements.push(placement);
      } else {
        this.pages.set(page, [placement]);
      }
    }
  }

  /** Without a time, as of the last record that was read. */
  find(address: number, time: number = Infinity): Placement | undefined {
    const placements = this.pages.get(pageOf(address));
    if (!placements) {
      return undefined;
    }
    for (let index = placements.length - 1; index >= 0; index--) {
      const { code, start, since } = placements[index];
      if (start <= address && address < start + code.size && since <= time) {
        return placements[index];
      }
    }
    return undefined;
  }
}

function pageOf(address: number): number {
  return Math.floor(address / PAGE_SIZE);
}
