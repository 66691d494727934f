/** Parses a file or the body of one function, and skips the bodies of the functions inside it. */
import { parse, type ParserPlugin } from '@babel/parser';
import type { Class, File, Function as FunctionNode, Node } from '@babel/types';
import { noteCalls } from './calls';
import { emptyContents, type CodeFunction, type Contents } from './code-function';
import type { Body } from './function-bodies';
import { namesOf, type NodePath } from './function-names';
import { noteReferences } from './references';
import { noteStore } from './stores';

/** What `Source.marks` says of a character, once the code around it is parsed. */
export const Mark = { Comment: 1, StatementStart: 2 } as const;

export interface Source {
  text: string;
  plugins: ParserPlugin[];
  marks: Uint8Array;
}

interface Visit extends NodePath {
  /** The innermost function or class, and the innermost function. */
  holder: CodeFunction;
  func: CodeFunction;
}

const FUNCTION =
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class(Private)?)Method)$/;
const LOOP = /^(For|While|DoWhile)/;
const STATEMENT = /(?<!Block)Statement$|Declaration$|^SwitchCase$/;

/** Fills `owner.contents`. False if the text is no JavaScript or TypeScript. */
export function readContents(source: Source, owner: CodeFunction): boolean {
  if (!owner.unparsed) {
    return true;
  }
  const { body, keywords } = owner.unparsed;
  const [prefix, suffix] = owner.kind === 'top level' ? ['', ''] : [`(${keywords}()`, ')'];
  owner.unparsed = undefined;
  const ofParameters = owner.contents;
  for (let skipped = body.inner; ;) {
    const file = tryParse(prefix + blankOut(source.text, body, skipped) + suffix, source.plugins);
    const reader = new Reader(source, body.start - prefix.length, skipped);
    if (file) {
      owner.contents = { ...emptyContents(), functions: [...ofParameters.functions] };
      reader.read(file, owner);
    }
    if (reader.unconfirmed.size === 0) {
      return file !== undefined;
    }
    // What only looked like a function's body, as in `class A extends mixin(B) {`, is opened.
    const isUnconfirmed = (inner: Body): boolean => reader.unconfirmed.has(inner.start);
    skipped = file ? skipped.flatMap((inner) => (isUnconfirmed(inner) ? inner.inner : inner)) : [];
  }
}

/** Keeps every offset as it is. The parser passes a comment much faster than white space. */
function blankOut(text: string, { start, end }: Body, bodies: Body[]): string {
  const parts: string[] = [];
  for (const body of bodies) {
    parts.push(text.slice(start, body.start + 1), '/*'.padEnd(body.end - body.start - 4), '*/');
    start = body.end - 1;
  }
  return parts.join('') + text.slice(start, end);
}

function tryParse(code: string, plugins: ParserPlugin[]): File | undefined {
  try {
    return parse(code, {
      plugins,
      sourceType: 'unambiguous',
      errorRecovery: true,
      attachComment: false,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowSuperOutsideMethod: true,
      allowUndeclaredExports: true,
    });
  } catch {
    return undefined;
  }
}

class Reader {
  /** The skipped bodies that no function has claimed, by their start. */
  readonly unconfirmed: Map<number, Body>;

  constructor(
    private readonly source: Source,
    /** From an offset in the parsed code to one in the text. */
    private readonly shift: number,
    skipped: Body[],
  ) {
    this.unconfirmed = new Map(skipped.map((body) => [body.start, body]));
  }

  read(file: File, owner: CodeFunction): void {
    for (const comment of file.comments ?? []) {
      if (!this.unconfirmed.has(this.startOf(comment) - 1)) {
        this.source.marks.fill(Mark.Comment, this.startOf(comment), this.endOf(comment));
      }
    }
    const found = [owner];
    const pending: Visit[] = [{ node: rootOf(file, owner), holder: owner, func: owner }];
    for (let visit = pending.pop(); visit; visit = pending.pop()) {
      let { holder, func } = visit;
      const { node } = visit;
      if (STATEMENT.test(node.type)) {
        this.noteStatement(node, holder.contents);
      }
      if (isFunction(node) || isClass(node)) {
        holder = this.add(node, visit);
        func = isClass(node) ? func : holder;
        found.push(holder);
      } else {
        noteReferences(node, holder.contents);
        noteCalls(node, holder.contents, this.shift);
        noteStore(node, holder.contents, this.shift);
      }
      for (const child of childrenOf(node)) {
        pending.push({ node: child, parent: visit, holder, func });
      }
    }
    for (const { contents } of found) {
      sortByStart(contents);
    }
  }

  private noteStatement(node: Node, contents: Contents): void {
    const start = this.startOf(node);
    this.source.marks[start] = Mark.StatementStart;
    if (LOOP.test(node.type)) {
      contents.firstLoop = Math.min(start, contents.firstLoop ?? start);
    }
  }

  private add(node: FunctionNode | Class, { parent, holder, func }: Visit): CodeFunction {
    const outerName = holder.kind === 'top level' ? '' : holder.name;
    const nameNode = 'key' in node ? node.key : 'id' in node && node.id;
    const { name, declaredName, binding } = namesOf(node, parent, holder.name);
    const added: CodeFunction = {
      name,
      declaredName,
      binding,
      kind: isClass(node) ? 'class' : 'function',
      scope: [holder.scope, outerName].filter(Boolean).join(' > '),
      parent: func,
      start: this.startOf(node),
      nameStart: this.startOf(nameNode || node),
      bodyStart: this.startOf(node.body) + (node.body.type === 'BlockStatement' ? 1 : 0),
      end: this.endOf(node),
      unparsed: undefined,
      contents: emptyContents(),
    };
    for (const { contents } of holder === func ? [func] : [holder, func]) {
      contents[isClass(node) ? 'classes' : 'functions'].push(added);
    }
    const body = this.unconfirmed.get(this.startOf(node.body));
    if (body && !isClass(node)) {
      const keywords = `${node.async ? 'async ' : ''}function${node.generator ? '*' : ''}`;
      added.unparsed = { body, keywords };
      this.unconfirmed.delete(body.start);
    }
    return added;
  }

  private startOf(node: { start?: number | null }): number {
    return (node.start ?? 0) + this.shift;
  }

  private endOf(node: { end?: number | null }): number {
    return (node.end ?? 0) + this.shift;
  }
}

/** A body is parsed inside a function of its own, which is not part of the text. */
function rootOf({ program }: File, owner: CodeFunction): Node {
  const [first] = program.body;
  if (owner.kind !== 'top level' && first.type === 'ExpressionStatement') {
    return isFunction(first.expression) ? first.expression.body : first;
  }
  return program;
}

function sortByStart({ functions, classes }: Contents): void {
  for (const list of [functions, classes]) {
    list.sort((a, b) => a.start - b.start);
  }
}

function isFunction(node: Node): node is FunctionNode {
  return FUNCTION.test(node.type);
}

function isClass(node: Node): node is Class {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression';
}

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node) as unknown[]) {
    if (Array.isArray(value)) {
      for (const item of value) {
        if (mayHoldCode(item)) {
          children.push(item);
        }
      }
    } else if (mayHoldCode(value)) {
      children.push(value);
    }
  }
  return children;
}

function mayHoldCode(value: unknown): value is Node {
  const type = typeof value === 'object' ? (value as Partial<Node> | null)?.type : undefined;
  return type !== undefined && type !== 'Identifier';
}
