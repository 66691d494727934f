/** Notes what a function calls and imports, by which the callees that V8 inlined are found. */
import type { ImportDeclaration, Node, VariableDeclarator } from '@babel/types';
import type { Contents } from './code-function';
import { describe } from './function-names';

export function noteReferences(node: Node, contents: Contents): void {
  switch (node.type) {
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      noteCall(node.callee, contents);
      // `rows.map(square)` inlines both `map` and `square`.
      for (const argument of node.arguments) {
        if (argument.type === 'Identifier') {
          contents.calledNames.add(argument.name);
        }
      }
      break;
    case 'ImportDeclaration':
      noteImport(node, contents);
      break;
    case 'VariableDeclarator':
      noteRequire(node, contents);
      break;
    case 'ExportDefaultDeclaration':
      contents.defaultExport = describe(node.declaration);
      break;
    case 'AssignmentExpression':
      if (node.right.type === 'Identifier' && describe(node.left) === 'module.exports') {
        contents.defaultExport = node.right.name;
      }
      break;
    default:
  }
}

function noteCall(callee: Node, contents: Contents): void {
  // Compilers call an import as `(0, module.name)()`.
  let called = callee.type === 'SequenceExpression' ? callee.expressions.at(-1) : callee;
  if (called?.type === 'MemberExpression' && /^(call|apply)$/.test(describe(called.property))) {
    called = called.object;
  }
  if (called?.type === 'Identifier') {
    contents.calledNames.add(called.name);
  } else if (called?.type === 'MemberExpression' || called?.type === 'OptionalMemberExpression') {
    contents.calledMethods.add(describe(called.property));
  }
}

function noteImport({ source, specifiers }: ImportDeclaration, { imports }: Contents): void {
  for (const item of specifiers) {
    const name = item.type === 'ImportSpecifier' ? describe(item.imported) : 'default';
    imports.set(item.local.name, { specifier: source.value, name });
  }
}

/** `a = require(…)`, `a = require(…).b` and `{ a, b: c } = require(…)`. */
function noteRequire({ id, init }: VariableDeclarator, { imports }: Contents): void {
  const call = init?.type === 'MemberExpression' ? init.object : init;
  if (call?.type !== 'CallExpression' || describe(call.callee) !== 'require') {
    return;
  }
  const argument = call.arguments.at(0);
  if (argument?.type !== 'StringLiteral') {
    return;
  }
  const specifier = argument.value;
  if (id.type === 'Identifier') {
    const name = init?.type === 'MemberExpression' ? describe(init.property) : 'default';
    imports.set(id.name, { specifier, name });
  } else if (id.type === 'ObjectPattern') {
    for (const property of id.properties) {
      if (property.type === 'ObjectProperty') {
        imports.set(describe(property.value), { specifier, name: describe(property.key) });
      }
    }
  }
}
