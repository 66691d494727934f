/** Which names in a file declare tests and suites. */
import type { Node, Program, VariableDeclarator } from '@babel/types';
import type { TestRunner } from '../../protocol/tests';

/** A `module` holds the other two, as in `import * as vitest from 'vitest'`. */
export type Role = 'test' | 'suite' | 'module';

export const ROLES = new Map<string, Role>([
  ['test', 'test'],
  ['it', 'test'],
  ['specify', 'test'],
  ['describe', 'suite'],
  ['suite', 'suite'],
  ['context', 'suite'],
]);

const RUNNER_MODULES = new Map<string, TestRunner>([
  ['node:test', 'node:test'],
  ['vitest', 'vitest'],
  ['@jest/globals', 'jest'],
  ['mocha', 'mocha'],
]);

/** The runners' globals, as far as the file's own top level does not rename or hide them. */
export class TestFunctions {
  readonly roles = new Map(ROLES);
  /** The runner that the file imports. */
  runner: TestRunner | undefined;

  constructor({ body }: Program) {
    for (const statement of body) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
      if (node?.type === 'ImportDeclaration' && node.importKind !== 'type') {
        for (const specifier of node.specifiers) {
          const exported = specifier.type === 'ImportSpecifier' ? specifier.imported : undefined;
          this.noteImport(node.source.value, specifier.local.name, exported && nameOf(exported));
        }
      } else if (node?.type === 'VariableDeclaration') {
        node.declarations.forEach((declarator) => this.noteVariable(declarator));
      } else if (node?.type === 'FunctionDeclaration' && node.id) {
        this.roles.delete(node.id.name);
      }
    }
  }

  private noteVariable({ id, init }: VariableDeclarator): void {
    const source = requiredBy(init);
    if (source !== undefined && id.type === 'ObjectPattern') {
      for (const property of id.properties) {
        if (property.type === 'ObjectProperty' && property.value.type === 'Identifier') {
          this.noteImport(source, property.value.name, nameOf(property.key));
        }
      }
    } else if (source !== undefined && id.type === 'Identifier') {
      this.noteImport(source, id.name, undefined);
    } else if (id.type === 'Identifier') {
      // As in `const withDatabase = test.extend({ … })`, or `const it = mocha.it`.
      const chain = init ? chainOf(init) : [];
      const isTest = chain.at(-1) === 'extend' && this.roles.get(chain[0]) === 'test';
      const isMember = chain.length === 2 && this.roles.has(chain[0]);
      const memberRole = isMember ? ROLES.get(chain[1]) : undefined;
      this.setRole(id.name, isTest ? 'test' : memberRole);
    }
  }

  /** Without `exported`, it is the module itself or its default export. */
  private noteImport(source: string, local: string, exported: string | undefined): void {
    const runner = RUNNER_MODULES.get(source);
    this.runner ??= runner;
    if (exported === undefined) {
      const role = runner === 'node:test' ? 'test' : 'module';
      this.setRole(local, runner && role);
    } else {
      // A project's own module can hand on a `test` with fixtures. Another package's is no runner's.
      const isKnown = runner !== undefined || source.startsWith('.');
      this.setRole(local, isKnown ? ROLES.get(exported) : undefined);
    }
  }

  private setRole(name: string, role: Role | undefined): void {
    if (role) {
      this.roles.set(name, role);
    } else {
      this.roles.delete(name);
    }
  }
}

/** `['test', 'only', 'each']` for `test.only.each(rows)`. Empty unless it starts with a name. */
export function chainOf(expression: Node): string[] {
  const chain: string[] = [];
  for (let node = expression; ;) {
    if (node.type === 'Identifier') {
      return [node.name, ...chain];
    } else if (node.type === 'MemberExpression' && !node.computed) {
      chain.unshift(nameOf(node.property));
      node = node.object;
    } else if (node.type === 'CallExpression') {
      node = node.callee;
    } else if (node.type === 'TaggedTemplateExpression') {
      node = node.tag;
    } else {
      return [];
    }
  }
}

function requiredBy(node: Node | null | undefined): string | undefined {
  const isRequire = node?.type === 'CallExpression' && nameOf(node.callee) === 'require';
  const source = isRequire ? node.arguments.at(0) : undefined;
  return source?.type === 'StringLiteral' ? source.value : undefined;
}

function nameOf(node: Node): string {
  if (node.type === 'StringLiteral') {
    return node.value;
  }
  return node.type === 'Identifier' ? node.name : '';
}
