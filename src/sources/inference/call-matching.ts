/** Which of the calls in a function's text can have led to a function that it was seen to call. */
import { isBuiltin } from 'node:module';
import type { Call, Callable, CodeFunction } from '../syntax/code-function';
import type { Outline } from '../syntax/outline';

/** A function outside own code. */
export interface Callee {
  name: string;
  /** A package's name, `NODE` or `NATIVE`. Absent for code that does not say whose it is. */
  provider: string | undefined;
}

export const NODE = '(node)';
export const NATIVE = '(native)';
const OWN = '(own)';

/** These call nothing of a package's, except for the functions that they are given. */
const GLOBALS = new Map([
  ...'Array BigInt Boolean Date Error Intl JSON Map Math Number Object RegExp Set String parseFloat parseInt'
    .split(' ')
    .map((name) => [name, NATIVE] as const),
  ...'Buffer URL clearTimeout console performance process require setImmediate setTimeout structuredClone'
    .split(' ')
    .map((name) => [name, NODE] as const),
]);
const BUILTIN_METHODS = new Set(
  [Array, String, Number, Map, Set].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
);
/** The language calls these where no call is written: accessors, traps, conversions, iteration. */
const CALLED_IMPLICITLY = /^(get|set|has|ownKeys|next|then|toJSON|toString|valueOf)\b|^\[/;
const RUNS_REGEXP = /^(exec|match|matchAll|replace|replaceAll|search|split|test)$/;

interface Target extends Callable {
  /** Where its root comes from, if that is known. */
  provider: string | undefined;
  /** The name under which its module exports it. */
  exportedName?: string;
}

export class CallMatcher {
  private readonly calls: { call: Call; called: Target; passed: Target[] }[];

  constructor(
    private readonly outline: Outline,
    private readonly code: CodeFunction,
  ) {
    this.calls = outline.contentsOf(code).calls.map((call) => ({
      call,
      called: this.targetOf(call.callee),
      passed: call.passed.map((callable) => this.targetOf(callable)),
    }));
  }

  /** Whether a call is written with the callee's name. */
  names(callee: Callee): boolean {
    return this.calls.some(({ called, passed }) =>
      [called, ...passed].some((target) => isNamed(target, callee)),
    );
  }

  /** The functions of this file that are called or passed on by name. */
  namedFunctions(): CodeFunction[] {
    const targets = this.calls.flatMap(({ called, passed }) => [called, ...passed]);
    return targets.flatMap(({ name, isMethod }) => (isMethod || !name ? [] : this.definedAs(name)));
  }

  candidatesFor(callee: Callee): Call[] {
    const isByName = this.names(callee);
    const { name, provider } = callee;
    // V8 reports a builtin under the name that it is called by. If no call here has that name, the
    // call was made by inlined code. An implicit call, such as of a getter, has no call to find.
    if (!isByName && (provider === NATIVE || CALLED_IMPLICITLY.test(lastPart(name)))) {
      return [];
    }
    const hasOwnCall = this.calls.some(({ called }) => called.provider === provider);
    const canBe = (target: Target): boolean =>
      isByName ? canBeNamesake(target, callee) : canBeUnnamed(target, callee, hasOwnCall);
    const isGiven = (target: Target): boolean =>
      isByName ? isNamed(target, callee) : provider !== undefined && target.provider === provider;
    return this.calls
      .filter(({ called, passed }) => canBe(called) || passed.some(isGiven))
      .map(({ call }) => call);
  }

  private targetOf(callable: Callable): Target {
    const { root, isMethod } = callable;
    const exportedName = root && !isMethod ? this.importOf(root)?.name : undefined;
    const isOwnFunction = root !== undefined && !isMethod && this.definedAs(root).length > 0;
    return { ...callable, exportedName, provider: isOwnFunction ? OWN : this.providerOf(root) };
  }

  /** After `schema = z.object(…)`, `schema` is zod's as `z` is. */
  private providerOf(variable: string | undefined): string | undefined {
    const seen = new Set<string>();
    for (let name = variable; name !== undefined && !seen.has(name);) {
      seen.add(name);
      const imported = this.importOf(name);
      if (imported) {
        return providerOfSpecifier(imported.specifier);
      }
      const from: string | undefined = this.inScope((scope) =>
        scope.contents.madeFrom.get(name ?? ''),
      );
      if (from === undefined) {
        // What a global function returns, as `JSON.parse` does, can hold anything.
        return name === variable ? GLOBALS.get(name) : undefined;
      }
      name = from;
    }
    return undefined;
  }

  private importOf(name: string): { specifier: string; name: string } | undefined {
    return this.inScope((scope) => scope.contents.imports.get(name));
  }

  private definedAs(name: string): CodeFunction[] {
    const found = this.inScope((scope) => {
      const namesakes = this.outline
        .contentsOf(scope)
        .functions.filter(({ binding }) => binding === name);
      return namesakes.length > 0 ? namesakes : undefined;
    });
    return found ?? [];
  }

  private inScope<Found>(find: (scope: CodeFunction) => Found | undefined): Found | undefined {
    for (let scope: CodeFunction | undefined = this.code; scope; scope = scope.parent) {
      const found = find(scope);
      if (found !== undefined) {
        return found;
      }
    }
    return undefined;
  }
}

/**
 * The package that an import names, or `NODE`. Unknown for `./util`, which may re-export anyone's.
 */
function providerOfSpecifier(specifier: string): string | undefined {
  return isBuiltin(specifier) ? NODE : /^(@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
}

/** V8 names a function after the whole of what it was assigned to, such as `inst.parse`. */
function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function isNamed(target: Target, { name, provider }: Callee): boolean {
  if (name.startsWith('RegExp: ')) {
    return RUNS_REGEXP.test(target.name ?? '');
  }
  const isOthers = [OWN, NATIVE, NODE].some(
    (known) => target.provider === known && known !== provider,
  );
  return !isOthers && [target.name, target.exportedName].includes(lastPart(name));
}

/**
 * Whether a call can lead to the callee, given that some call in the function has the callee's
 * name. For the callee `parse`, `x.check()` cannot, but `check()` can: a variable may hold any
 * function.
 */
function canBeNamesake(target: Target, callee: Callee): boolean {
  const isOpaque = !target.isMethod || target.name === undefined;
  const mayBeTheirs = target.provider === undefined || target.provider === callee.provider;
  const isOtherExport = target.exportedName !== undefined && target.exportedName !== 'default';
  const isOtherGlobal = GLOBALS.has(target.root ?? '');
  return isNamed(target, callee) || (isOpaque && mayBeTheirs && !isOtherExport && !isOtherGlobal);
}

/**
 * Whether a call can lead to the callee, given that no call in the function has the callee's name.
 * `hasOwnCall` says that some call goes to the callee's package. If none does, a call into any
 * package counts, since one package can re-export another's function.
 */
function canBeUnnamed(target: Target, { provider }: Callee, hasOwnCall: boolean): boolean {
  if (target.provider === undefined) {
    return !(hasOwnCall && target.isMethod && BUILTIN_METHODS.has(target.name ?? ''));
  }
  const isPackage = ![OWN, NATIVE, NODE].includes(target.provider);
  return target.provider === provider || (isPackage && !hasOwnCall);
}
