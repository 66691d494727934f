/** What the view of the user's own lines gives. */
import type { Figure, NamedFigure, Page, SourcePlace } from '../figure-types';
import type { LineRow } from '../lines/line-types';

export interface OwnLineRow extends LineRow {
  /** Where the cost went, the largest part first: a package, `Node`, a builtin or `this line`. */
  costParts: NamedFigure[];
}

/** A part of the run that is under none of the user's lines. */
export interface ElsewhereRow extends NamedFigure {
  /**
   * `function` is an own function's cost that has no line. `version` is a hidden file version's.
   */
  kind: 'function' | 'version' | 'package' | 'loading' | 'gc' | 'node' | 'other';
  place: SourcePlace | null;
  /** What it is or what to do about it, in whole sentences. */
  note: string | null;
}

/** `onLines` and `elsewhere` add up to the selection, whatever the filter and the page. */
export interface OwnLines extends Page<OwnLineRow> {
  onLines: Figure;
  /** The largest first. */
  elsewhere: ElsewhereRow[];
}
