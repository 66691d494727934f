export type NumberArray = Int32Array | Uint8Array | Float64Array;

const FIRST_CAPACITY = 64;

/** A typed array that grows. Rows that were never set hold `blank`. */
export class Column<T extends NumberArray> {
  length = 0;
  private data: T;

  constructor(
    private readonly ArrayType: new (length: number) => T,
    private readonly blank: number = 0,
  ) {
    this.data = new ArrayType(0);
  }

  /** Returns the new row's index. */
  push(value: number): number {
    if (this.length === this.data.length) {
      this.reserve(this.length + 1);
    }
    this.data[this.length] = value;
    return this.length++;
  }

  get(row: number): number {
    return row < this.length ? this.data[row] : this.blank;
  }

  set(row: number, value: number): void {
    this.padTo(row + 1);
    this.data[row] = value;
  }

  /** An empty column takes `values` over without a copy, so leave them alone afterwards. */
  append(values: T): void {
    if (this.length === 0) {
      this.data = values;
    } else {
      this.reserve(this.length + values.length);
      this.data.set(values, this.length);
    }
    this.length += values.length;
  }

  /** The storage, for a loop that writes up to `rows` more by itself and then sets `length`. */
  roomFor(rows: number): T {
    this.reserve(this.length + rows);
    return this.data;
  }

  /** A view, not a copy. Rows pushed later do not show in it. */
  toArray(length: number = this.length): T {
    this.padTo(length);
    return this.data.subarray(0, length) as T;
  }

  private padTo(length: number): void {
    if (length > this.length) {
      this.reserve(length);
      this.data.fill(this.blank, this.length, length);
      this.length = length;
    }
  }

  private reserve(capacity: number): void {
    if (capacity > this.data.length) {
      // Growing fourfold saves copying and wastes little: memory is taken only when it is written.
      const larger = new this.ArrayType(Math.max(capacity, 4 * this.data.length, FIRST_CAPACITY));
      larger.set(this.data.subarray(0, this.length));
      this.data = larger;
    }
  }
}
