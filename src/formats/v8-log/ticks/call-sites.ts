import type { FunctionIndex } from '../../../model/profile';
import type { FunctionCode, CompiledCode } from '../code/compiled-code';

/** How much of what a call site was seen to call must be one function for it to be the answer. */
const DOMINANT_SHARE = 0.8;

/** The JavaScript functions that one call instruction was seen to call. */
export class CallSite {
  private readonly counts = new Map<FunctionIndex, number>();
  private total = 0;
  private leader: FunctionCode | undefined;
  private leaderCount = 0;
  private indirect: Map<number, CallSite> | undefined;

  get callsJavaScript(): boolean {
    return this.total > 0;
  }

  /** Absent if the site calls several functions. */
  get usualCallee(): FunctionCode | undefined {
    return this.leaderCount >= DOMINANT_SHARE * this.total ? this.leader : undefined;
  }

  /** A call that a builtin such as `Array.prototype.map` makes when it is called from here. */
  through(returnAddress: number): CallSite {
    this.indirect ??= new Map();
    const site = this.indirect.get(returnAddress) ?? new CallSite();
    this.indirect.set(returnAddress, site);
    return site;
  }

  addCallee(code: FunctionCode): void {
    const count = (this.counts.get(code.func.index) ?? 0) + 1;
    this.counts.set(code.func.index, count);
    this.total++;
    if (count >= this.leaderCount) {
      this.leader = code;
      this.leaderCount = count;
    }
  }
}

export class CallSites {
  private readonly sites = new Map<CompiledCode, Map<number, CallSite>>();

  at(code: CompiledCode, offset: number): CallSite {
    let ofCode = this.sites.get(code);
    if (!ofCode) {
      this.sites.set(code, (ofCode = new Map<number, CallSite>()));
    }
    let site = ofCode.get(offset);
    if (!site) {
      ofCode.set(offset, (site = new CallSite()));
    }
    return site;
  }
}
