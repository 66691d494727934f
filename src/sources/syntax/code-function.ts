import type { Body } from './function-bodies';

/** A function in a text. A class stands for its field initialisers and its default constructor. */
export interface CodeFunction extends FunctionNames {
  kind: 'top level' | 'function' | 'class';
  /** The names of the functions and classes around it, joined by ` > `. */
  scope: string;
  parent?: CodeFunction;
  /** Offsets in the text. The header runs from `start` to `bodyStart`. */
  start: number;
  nameStart: number;
  bodyStart: number;
  end: number;
  /**
   * Set until the body is parsed. `keywords`, such as `async function*`, allow `await` or `yield`.
   */
  unparsed?: { body: Body; keywords: string; isBare?: boolean };
  /**
   * Incomplete until the body is parsed, so read it through `Outline.contentsOf`. A `parent`'s may
   * be read directly, since parsing the parent is how this function was found.
   */
  contents: Contents;
}

export interface FunctionNames {
  /** For people to read. Empty if nothing around the function suggests one. */
  name: string;
  /** The name in its own header, which V8 always reports. */
  declaredName?: string;
  /** The name by which other code calls it; `default` if it is its module's export. */
  binding?: string;
}

/** What a function holds directly, not inside a function of its own. Lists are in text order. */
export interface Contents {
  /** The methods of its classes too. */
  functions: CodeFunction[];
  classes: CodeFunction[];
  /** The plain names that it calls or passes to a call. */
  calledNames: Set<string>;
  calledMethods: Set<string>;
  /** In no order. */
  calls: Call[];
  /** The offsets of its assignments to a property or an element of what may be a new object. */
  newObjectStores: number[];
  /** For each variable, the one that its first value was made from: `z` in `a = z.array()`. */
  madeFrom: Map<string, string>;
  /** By local name. */
  imports: Map<string, { specifier: string; name: string }>;
  /** The `x` of `module.exports = x` or `export default x`. */
  defaultExport?: string;
  /** The offset of its first loop. */
  firstLoop?: number;
}

/** An expression that may stand for a function. */
export interface Callable {
  /** The `parse` of `z.object().parse`. Absent if it is computed. */
  name?: string;
  /** The variable that it starts from, here `z`. */
  root?: string;
  isMethod: boolean;
}

export interface Call {
  offset: number;
  callee: Callable;
  /** The arguments that name something, which a builtin such as `map` may call. */
  passed: Callable[];
}

export const TOP_LEVEL_NAME = '(top level)';

export function emptyContents(): Contents {
  return {
    functions: [],
    classes: [],
    calledNames: new Set(),
    calledMethods: new Set(),
    calls: [],
    newObjectStores: [],
    madeFrom: new Map(),
    imports: new Map(),
  };
}
