import { NONE } from '../../model/profile';

/** A sample count and a metric value for each row of some table. */
export class Sums {
  readonly samples: Float64Array;
  readonly values: Float64Array;

  constructor(readonly length: number) {
    this.samples = new Float64Array(length);
    this.values = new Float64Array(length);
  }

  add(row: number, samples: number, value: number): void {
    this.samples[row] += samples;
    this.values[row] += value;
  }

  addFrom(row: number, source: Sums, sourceRow: number): void {
    this.samples[row] += source.samples[sourceRow];
    this.values[row] += source.values[sourceRow];
  }

  /** Adds the rows up by `groupOfRow`, leaving out those whose group is `NONE`. */
  grouped(groupOfRow: Int32Array, groups: number): Sums {
    const result = new Sums(groups);
    for (let row = 0; row < this.length; row++) {
      if (groupOfRow[row] !== NONE) {
        result.addFrom(groupOfRow[row], this, row);
      }
    }
    return result;
  }

  /** Adds the rows of `source` whose mark is 1, and not those whose mark is 0. */
  addMarked(source: Sums, marks: Uint8Array): void {
    const { samples, values } = this;
    const { samples: sourceSamples, values: sourceValues } = source;
    for (let row = 0; row < marks.length; row++) {
      samples[row] += marks[row] * sourceSamples[row];
      values[row] += marks[row] * sourceValues[row];
    }
  }

  clear(row: number): void {
    this.samples[row] = 0;
    this.values[row] = 0;
  }

  has(row: number): boolean {
    return this.samples[row] > 0;
  }

  amount(row: number): Amount {
    return { samples: this.samples[row], value: this.values[row] };
  }
}

export interface Amount {
  samples: number;
  value: number;
}

export const NO_AMOUNT: Amount = { samples: 0, value: 0 };

export interface SelfAndTotal {
  self: Sums;
  total: Sums;
}

/** The figures of a table's rows. Outside own code, `cost` repeats `self`. */
export interface RowSums extends SelfAndTotal {
  cost: Sums;
}

/** A line that is only inferred to have made a call has a cost and nothing else. */
export function hasRow({ total, cost }: RowSums, row: number): boolean {
  return total.has(row) || cost.has(row);
}

export function plus(a: Amount, b: Amount): Amount {
  return { samples: a.samples + b.samples, value: a.value + b.value };
}

export function addTo<Key>(amounts: Map<Key, Amount>, key: Key, amount: Amount): void {
  amounts.set(key, plus(amounts.get(key) ?? NO_AMOUNT, amount));
}

export function hottestFirst(a: { value: number }, b: { value: number }): number {
  return b.value - a.value;
}

/** Adds each row to all its ancestors. Parents come first, so one pass from the end is enough. */
export function withTotals(self: Sums, parent: Int32Array): SelfAndTotal {
  const total = new Sums(self.length);
  const { samples, values } = total;
  samples.set(self.samples);
  values.set(self.values);
  for (let row = self.length - 1; row >= 0; row--) {
    if (parent[row] !== NONE) {
      samples[parent[row]] += samples[row];
      values[parent[row]] += values[row];
    }
  }
  return { self, total };
}
