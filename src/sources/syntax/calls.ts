/** Notes each place at which a function calls another, as far as its text tells which. */
import type { Node } from '@babel/types';
import type { Call, Callable, Contents } from './code-function';

/** `shift` turns an offset in the parsed code into one in the text. */
export function noteCalls(node: Node, contents: Contents, shift: number): void {
  const add = (callee: Callable, at: Node, passed: Call['passed'] = []): void =>
    void contents.calls.push({ callee, passed, offset: (at.start ?? 0) + shift });
  switch (node.type) {
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression': {
      const callee = withoutCallOrApply(bare(node.callee));
      const passed = node.arguments.map(bare).filter(isNamed).map(callableOf);
      // V8 places a method call at the method's name, which in a chain is on a line of its own.
      const at = node.type !== 'NewExpression' && isMember(callee) ? callee.property : node;
      add(callableOf(callee), at, passed);
      break;
    }
    case 'TaggedTemplateExpression':
      add(callableOf(bare(node.tag)), node);
      break;
    case 'JSXElement':
    case 'JSXFragment':
      add({ isMethod: false }, node);
      break;
    case 'VariableDeclarator': {
      const root = node.init && rootOf(node.init);
      if (node.id.type === 'Identifier' && root) {
        contents.madeFrom.set(node.id.name, root);
      }
      break;
    }
    default:
  }
}

function callableOf(node: Node): Callable {
  if (isMember(node)) {
    const { property, computed } = node;
    const name = !computed && property.type === 'Identifier' ? property.name : undefined;
    return { name, root: rootOf(node), isMethod: true };
  }
  return node.type === 'Identifier'
    ? { name: node.name, root: node.name, isMethod: false }
    : { isMethod: false };
}

/** The `z` of `z.object(…).parse`. */
function rootOf(expression: Node): string | undefined {
  let node = bare(expression);
  for (;;) {
    if (isMember(node)) {
      node = bare(node.object);
    } else if ('callee' in node) {
      node = bare(node.callee);
    } else {
      return node.type === 'Identifier' ? node.name : undefined;
    }
  }
}

function withoutCallOrApply(callee: Node): Node {
  const isIndirect = isMember(callee) && /^(call|apply)$/.test(callableOf(callee).name ?? '');
  return isIndirect ? bare(callee.object) : callee;
}

/** Without what only a type checker reads, and the `(0, …)` with which compilers call an import. */
function bare(expression: Node): Node {
  let node = expression;
  for (;;) {
    if (node.type === 'SequenceExpression') {
      node = node.expressions[node.expressions.length - 1];
    } else if (node.type === 'TSNonNullExpression' || node.type === 'TSAsExpression') {
      node = node.expression;
    } else {
      return node;
    }
  }
}

function isMember(
  node: Node,
): node is Extract<Node, { type: 'MemberExpression' | 'OptionalMemberExpression' }> {
  return node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
}

function isNamed(node: Node): boolean {
  return node.type === 'Identifier' || isMember(node);
}
