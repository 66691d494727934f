/** The tests and suites that a text declares, with as much of their names as it gives away. */
import { parse, type ParserPlugin } from '@babel/parser';
import type { CallExpression, Function as FunctionNode, Node, Program } from '@babel/types';
import type { TestRunner } from '../../protocol/tests';
import { chainOf, ROLES, TestFunctions, type Role } from './test-functions';

export interface DeclaredTest {
  isSuite: boolean;
  /** The name, cut wherever a part is known only at run time: `adds %i cents` is `['adds ', ' cents']`. */
  nameParts: string[];
  /** The name as it is written. */
  title: string;
  parent: DeclaredTest | undefined;
  /** It stands in a function of its own, which any suite may call. */
  isInHelper: boolean;
  start: number;
  end: number;
}

export interface Declarations {
  /** The runner that the text imports, if any. */
  runner: TestRunner | undefined;
  /** A parent comes before its children. Skipped tests are left out. */
  tests: DeclaredTest[];
}

interface Place {
  parent: DeclaredTest | undefined;
  isInHelper: boolean;
  /** The first parameter of the test around it, whose `test` method declares a subtest. */
  context?: string;
}

const TABLES = ['each', 'for'];
const SKIPS = ['skip', 'todo'];
const MODIFIERS = [
  ...['only', 'concurrent', 'sequential', 'shuffle', 'failing', 'fails', 'skipIf', 'runIf'],
  ...TABLES,
  ...SKIPS,
];
/** What jest and vitest fill in from a table's row. */
const PLACEHOLDER = /%[a-zO#$%]|\$[\w$#]+(?:\.\w+)*/;

/** `undefined` if the text cannot be parsed, as while it is being typed. */
export function declaredTests(text: string, path: string): Declarations | undefined {
  const program = parseProgram(text, path);
  if (!program) {
    return undefined;
  }
  const { roles, runner } = new TestFunctions(program);
  const tests: DeclaredTest[] = [];
  const pending: [Node, Place][] = [[program, { parent: undefined, isInHelper: false }]];
  for (const [node, place] of pending) {
    const chain = node.type === 'CallExpression' ? chainOf(node.callee) : [];
    const role = roleOf(chain, roles, place);
    if (node.type !== 'CallExpression' || !role || !declaresTest(node, chain)) {
      for (const child of childrenOf(node)) {
        const isHelper = isFunction(child) && node.type !== 'CallExpression';
        pending.push([child, isHelper ? { parent: undefined, isInHelper: true } : place]);
      }
    } else if (!chain.some((word) => SKIPS.includes(word))) {
      const test: DeclaredTest = {
        isSuite: role === 'suite',
        ...nameOf(node, chain, text),
        parent: place.parent,
        isInHelper: place.isInHelper,
        start: node.start ?? 0,
        end: node.end ?? 0,
      };
      tests.push(test);
      const args: Node[] = node.arguments;
      for (const body of args.filter(isFunction)) {
        const [first] = body.params as (Node | undefined)[];
        const context = !test.isSuite && first?.type === 'Identifier' ? first.name : undefined;
        pending.push([body, { parent: test, isInHelper: place.isInHelper, context }]);
      }
    }
  }
  return { runner, tests: tests.sort((a, b) => a.start - b.start) };
}

function parseProgram(text: string, path: string): Program | undefined {
  // `<T>x` is a cast in a .ts file and an element anywhere else.
  const dialects: ParserPlugin[][] = /\.[cm]?ts$/.test(path)
    ? [['typescript']]
    : [['jsx'], ['jsx', 'typescript'], ['jsx', 'flow']];
  for (const dialect of dialects) {
    try {
      return parse(text, {
        plugins: [...dialect, 'decorators-legacy', 'deprecatedImportAssert'],
        sourceType: 'unambiguous',
        errorRecovery: true,
        attachComment: false,
        allowAwaitOutsideFunction: true,
      }).program;
    } catch {
      // The next dialect may read it.
    }
  }
  return undefined;
}

function roleOf(chain: string[], roles: Map<string, Role>, place: Place): Role | undefined {
  const [first, ...members] = chain;
  if (chain.length > 0 && first === place.context) {
    return members.join() === 'test' ? 'test' : undefined;
  }
  let role = roles.get(first);
  for (const member of members.filter((word) => !MODIFIERS.includes(word))) {
    role = role && ROLES.get(member);
  }
  return role === 'module' ? undefined : role;
}

/** A call with a name alone has no body, and `test.each(rows)` only prepares the real call. */
function declaresTest({ callee, arguments: args }: CallExpression, chain: string[]): boolean {
  const isPreparation = callee.type === 'MemberExpression' && TABLES.includes(chain.at(-1) ?? '');
  return !isPreparation && (args.length > 1 || args.some(isFunction));
}

function nameOf(
  { arguments: [name] }: CallExpression,
  chain: string[],
  text: string,
): Pick<DeclaredTest, 'nameParts' | 'title'> {
  if (isFunction(name)) {
    const title = (name.type === 'FunctionExpression' && name.id?.name) || '<anonymous>';
    return { nameParts: [title], title };
  }
  const parts = partsOf(name);
  const isTable = chain.some((word) => TABLES.includes(word));
  const written = text.slice(name.start ?? 0, name.end ?? 0).replace(/^`(.*)`$/s, '$1');
  return {
    nameParts: isTable ? parts.flatMap((part) => part.split(PLACEHOLDER)) : parts,
    title: parts.length === 1 ? parts[0] : written,
  };
}

function partsOf(name: Node): string[] {
  if (name.type === 'StringLiteral') {
    return [name.value];
  }
  if (name.type === 'TemplateLiteral') {
    return name.quasis.map(({ value }) => value.cooked ?? value.raw);
  }
  if (name.type === 'BinaryExpression' && name.operator === '+') {
    const left = partsOf(name.left);
    const [first, ...rest] = partsOf(name.right);
    return [...left.slice(0, -1), `${left.at(-1)}${first}`, ...rest];
  }
  return ['', ''];
}

function isFunction(node: Node): node is Extract<Node, FunctionNode> {
  return /^(ArrowFunctionExpression|Function(Expression|Declaration)|(Object|Class)Method)$/.test(
    node.type,
  );
}

function childrenOf(node: Node): Node[] {
  const values: unknown[] = Object.values(node).flat();
  return values.filter(
    (value): value is Node => typeof value === 'object' && value !== null && 'type' in value,
  );
}
