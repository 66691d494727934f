import type { Class, Function as FunctionNode, Node } from '@babel/types';
import type { FunctionNames } from './code-function';

export interface NodePath {
  node: Node;
  parent?: NodePath;
}

const CALLED_AT_ONCE = '(called at once)';
const LONGEST_LABEL = 40;
const LONGEST_CHAIN = 3;

/** A value passes through these unchanged, so its name comes from what is around them. */
const TRANSPARENT = new Set<Node['type']>([
  'ConditionalExpression',
  'JSXExpressionContainer',
  'LogicalExpression',
  'TSAsExpression',
  'TSNonNullExpression',
  'TSSatisfiesExpression',
  'TSTypeAssertion',
]);

/** `className` is that of the innermost class around the function. */
export function namesOf(
  node: FunctionNode | Class,
  parent: NodePath | undefined,
  className: string,
): FunctionNames {
  if ('key' in node) {
    const key = node.kind === 'constructor' ? className : keyOf(node);
    const isAccessor = node.kind === 'get' || node.kind === 'set';
    const isPlain = node.kind !== 'constructor' && !node.computed && node.key.type === 'Identifier';
    const name = isAccessor ? `${node.kind} ${key}` : key;
    return { name, binding: key, declaredName: isPlain ? key : undefined };
  }
  const fromUse = namesFromUse({ node, parent });
  const declaredName = 'id' in node ? node.id?.name : undefined;
  return declaredName === undefined
    ? fromUse
    : { name: declaredName, declaredName, binding: fromUse.binding ?? declaredName };
}

function namesFromUse(path: NodePath): FunctionNames {
  while (path.parent && (TRANSPARENT.has(path.parent.node.type) || isBinding(path.parent.node))) {
    path = path.parent;
  }
  const user = path.parent?.node;
  switch (user?.type) {
    case 'VariableDeclarator':
      return bound(describe(user.id));
    case 'AssignmentPattern':
    case 'AssignmentExpression':
      return bound(describe(user.left));
    case 'ObjectProperty':
    case 'ClassProperty':
    case 'ClassPrivateProperty':
    case 'ClassAccessorProperty':
      return bound(keyOf(user));
    case 'JSXAttribute':
      return { name: describe(user.name) };
    case 'ExportDefaultDeclaration':
      return bound('default');
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression': {
      if (user.callee === path.node) {
        return { name: CALLED_AT_ONCE };
      }
      const keyword = user.type === 'NewExpression' ? 'new ' : '';
      const label = labelOf(user.arguments[0]);
      return { name: `${keyword}${describe(user.callee)}${label} callback`.trim() };
    }
    case 'MemberExpression':
      return { name: /^(call|apply)$/.test(describe(user.property)) ? CALLED_AT_ONCE : '' };
    case 'ReturnStatement':
    case 'ArrowFunctionExpression':
      return { name: '(returned function)' };
    default:
      return { name: '' };
  }
}

/** The two nodes around the function in `function () {}.bind(this)`. */
function isBinding(node: Node): boolean {
  const member = node.type === 'CallExpression' ? node.callee : node;
  return member.type === 'MemberExpression' && describe(member.property) === 'bind';
}

function bound(name: string): FunctionNames {
  return { name, binding: name === 'module.exports' ? 'default' : name.split('.').at(-1) };
}

/** The first argument, if it is a text, tells a route, an event or a test from the others. */
function labelOf(argument: Node | undefined): string {
  const text = textOf(argument)?.replace(/\s+/g, ' ');
  if (text === undefined) {
    return '';
  }
  return `('${text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL)}…` : text}')`;
}

function textOf(node: Node | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral') {
    return node.quasis.map(({ value }) => value.raw).join('…');
  }
  return node?.type === 'StringLiteral' ? node.value : undefined;
}

function keyOf({ key, computed }: { key: Node; computed?: boolean | null }): string {
  return textOf(key) ?? (computed ? `[${describe(key)}]` : describe(key));
}

/** The end of a chain of members and calls, such as `rows.filter(…).map`. */
export function describe(expression: Node): string {
  const parts: string[] = [];
  let node = expression;
  let suffix = '';
  while (parts.length < LONGEST_CHAIN) {
    if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
      parts.unshift(keyOf({ key: node.property, computed: node.computed }) + suffix);
      [node, suffix] = [node.object, ''];
    } else if (node.type === 'CallExpression' || node.type === 'OptionalCallExpression') {
      [node, suffix] = [node.callee, '(…)'];
    } else if (node.type === 'SequenceExpression') {
      node = node.expressions[node.expressions.length - 1];
    } else if (node.type === 'TSNonNullExpression' || node.type === 'TSAsExpression') {
      node = node.expression;
    } else {
      const word = wordOf(node);
      parts.unshift(...(word === undefined ? [] : [word + suffix]));
      break;
    }
  }
  return parts.join('.').replaceAll('.[', '[');
}

function wordOf(node: Node): string | undefined {
  switch (node.type) {
    case 'Identifier':
    case 'JSXIdentifier':
      return node.name;
    case 'PrivateName':
      return `#${node.id.name}`;
    case 'NumericLiteral':
      return String(node.value);
    case 'ThisExpression':
      return 'this';
    case 'Super':
      return 'super';
    default:
      return undefined;
  }
}
