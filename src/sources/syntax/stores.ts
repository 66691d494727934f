import type { Node } from '@babel/types';
import type { Contents } from './code-function';
import { describe } from './function-names';

/** Notes an assignment such as `cache[key] = { … }`. `shift` turns its offset into one in the text. */
export function noteStore(node: Node, contents: Contents, shift: number): void {
  const isStore = node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression';
  if (isStore && mayBeNewObject(node.right)) {
    contents.newObjectStores.push((node.start ?? 0) + shift);
  }
}

function mayBeNewObject(value: Node): boolean {
  switch (value.type) {
    case 'ObjectExpression':
    case 'ArrayExpression':
    case 'NewExpression':
    case 'TemplateLiteral':
      return true;
    case 'CallExpression':
      return !describe(value.callee).startsWith('Math.');
    case 'BinaryExpression':
      return (
        value.operator === '+' && [value.left.type, value.right.type].includes('StringLiteral')
      );
    default:
      return false;
  }
}
