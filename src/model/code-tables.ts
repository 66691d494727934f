import { Column } from './column';
import { PairIndex } from './pair-index';
import {
  FunctionKind,
  LineGap,
  NONE,
  Tier,
  UNKNOWN_POSITION,
  type FrameIndex,
  type FrameTable,
  type FunctionIndex,
  type FunctionTable,
  type ScriptIndex,
  type StackIndex,
  type StackTable,
} from './profile';

export interface FunctionFacts {
  name: string;
  kind?: FunctionKind;
  script?: ScriptIndex;
  line?: number;
  column?: number;
  endLine?: number;
  scope?: string;
}

export interface FramePosition {
  line?: number;
  column?: number;
  tier?: Tier;
  lineGap?: LineGap;
}

/** A function is its name, script and start. Adding it again gives the same row. */
export class FunctionTableBuilder {
  readonly name: string[] = [];
  readonly scope: string[] = [];
  readonly kind = new Column(Uint8Array);
  readonly script = new Column(Int32Array);
  readonly line = new Column(Int32Array);
  readonly column = new Column(Int32Array);
  readonly endLine = new Column(Int32Array);
  private readonly rows = new Map<string, FunctionIndex>();

  add(facts: FunctionFacts): FunctionIndex {
    const { name, script = NONE, line = UNKNOWN_POSITION, column = UNKNOWN_POSITION } = facts;
    const key = `${script}:${line}:${column}:${name}`;
    const known = this.rows.get(key);
    if (known !== undefined) {
      return known;
    }
    this.rows.set(key, this.name.length);
    this.name.push(name);
    this.scope.push(facts.scope ?? '');
    this.kind.push(facts.kind ?? FunctionKind.JavaScript);
    this.script.push(script);
    this.line.push(line);
    this.column.push(column);
    return this.endLine.push(facts.endLine ?? UNKNOWN_POSITION);
  }

  toTable(): FunctionTable {
    return {
      length: this.name.length,
      name: this.name.slice(),
      scope: this.scope.slice(),
      kind: this.kind.toArray(),
      script: this.script.toArray(),
      line: this.line.toArray(),
      column: this.column.toArray(),
      endLine: this.endLine.toArray(),
    };
  }
}

/** Adding the same position again gives the same row. */
export class FrameTableBuilder {
  readonly function = new Column(Int32Array);
  readonly line = new Column(Int32Array);
  readonly column = new Column(Int32Array);
  readonly tier = new Column(Uint8Array);
  readonly lineGap = new Column(Uint8Array);
  // A frame is identified by five numbers. They are numbered in pairs, so that no string key is
  // needed: `rows` pairs a row of `lines` (function, line) with one of `details` (column, tier and
  // gap).
  private readonly lines = new PairIndex();
  private readonly details = new PairIndex();
  private readonly rows = new PairIndex();

  add(func: FunctionIndex, position: FramePosition = {}): FrameIndex {
    const { line = UNKNOWN_POSITION, column = UNKNOWN_POSITION } = position;
    const { tier = Tier.Unknown, lineGap = LineGap.None } = position;
    const marks = (tier << 8) | lineGap;
    if (column === UNKNOWN_POSITION && marks === 0) {
      return this.addLine(func, line);
    }
    // `~` makes the number negative, so that this key cannot equal one of `addLine`'s in `rows`.
    const place = ~this.lines.indexOf(func, line);
    const row = this.rows.indexOf(place, this.details.indexOf(column, marks));
    if (row === this.function.length) {
      this.function.push(func);
      this.line.push(line);
      this.column.set(row, column);
      this.tier.set(row, tier);
      this.lineGap.set(row, lineGap);
    }
    return row;
  }

  /** Most frames have only a line, and need one look-up. */
  addLine(func: FunctionIndex, line: number): FrameIndex {
    const row = this.rows.indexOf(func, line);
    if (row === this.function.length) {
      this.function.push(func);
      this.line.push(line);
    }
    return row;
  }

  toTable(): FrameTable {
    const { length } = this.function;
    return {
      length,
      function: this.function.toArray(),
      line: this.line.toArray(),
      column: this.column.toArray(length),
      tier: this.tier.toArray(length),
      lineGap: this.lineGap.toArray(length),
    };
  }
}

export class StackTableBuilder {
  readonly frame = new Column(Int32Array);
  readonly parent = new Column(Int32Array);
  private readonly pairs = new PairIndex();
  private readonly rowOfPair = new Column(Int32Array);

  /** Adding the same stack again gives the same row. */
  add(frame: FrameIndex, parent: StackIndex = NONE): StackIndex {
    const pair = this.pairs.indexOf(frame, parent);
    if (pair === this.rowOfPair.length) {
      this.rowOfPair.push(this.addDistinct(frame, parent));
    }
    return this.rowOfPair.get(pair);
  }

  /** Skips the look-up, for a reader whose input is a tree already. */
  addDistinct(frame: FrameIndex, parent: StackIndex): StackIndex {
    this.parent.push(parent);
    return this.frame.push(frame);
  }

  toTable(): StackTable {
    return {
      length: this.frame.length,
      frame: this.frame.toArray(),
      parent: this.parent.toArray(),
    };
  }
}
