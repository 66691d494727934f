import type { Function as PprofFunction, Line, Location, Profile as Pprof } from 'pprof-format';
import { isFromPyroscope, withoutPyroscopeName } from './pyroscope-names';

export type Numeric = number | bigint;
export type Damaged = (fault: string) => Error;

/** A line of a location, with its function looked up. */
export interface PprofFrame {
  func: PprofFunction;
  name: string;
  file: string;
  line: number;
  column: number;
}

/** Follows the references between the tables of a pprof file. */
export class PprofTables {
  readonly isFromPyroscope: boolean;
  private readonly callsOfLocation = new Map<number | bigint, PprofFrame[]>();

  constructor(
    readonly pprof: Pprof,
    private readonly damaged: Damaged,
  ) {
    const functions = new Map(pprof.function.map((func) => [func.id, func]));
    const toCall = ({ functionId, line, column }: Line): PprofFrame => {
      const func = functions.get(functionId);
      if (!func) {
        throw damaged('a function is missing');
      }
      const [name, file] = [this.string(func.name), this.string(func.filename)];
      return { func, name, file, line: position(line), column: position(column) };
    };
    pprof.location.forEach(({ id, line }: Location) => {
      this.callsOfLocation.set(id, line.map(toCall));
    });
    this.isFromPyroscope = isFromPyroscope(this.calls);
    if (this.isFromPyroscope) {
      for (const [id, calls] of this.callsOfLocation) {
        this.callsOfLocation.set(id, calls.map(withoutPyroscopeName));
      }
    }
  }

  get calls(): PprofFrame[] {
    return [...this.callsOfLocation.values()].flat();
  }

  /** Innermost first: all but the last were inlined. None for an address with no symbol. */
  callsAt(locationId: Numeric): PprofFrame[] {
    const calls = this.callsOfLocation.get(locationId);
    if (!calls) {
      throw this.damaged('a location is missing');
    }
    return calls;
  }

  string(index: Numeric): string {
    const text = this.pprof.stringTable.strings.at(Number(index));
    if (text === undefined) {
      throw this.damaged('a name is missing');
    }
    return text;
  }
}

/** Only the low half counts: `@datadog/pprof` can pack a column above a line. */
export function position(value: Numeric): number {
  return Math.max(0, Number(BigInt.asIntN(32, BigInt(value))));
}
