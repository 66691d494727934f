import { FunctionKind, NONE, type Profile } from '../../model/profile';
import { PairIndex } from '../../model/pair-index';
import { importedModules, modulesBehind, type FindModule } from '../texts/imported-modules';
import type { RanFunction, RanScript } from '../resolve/ran-code';
import type { CodeFunction, Contents } from '../syntax/code-function';
import type { Outline } from '../syntax/outline';

export interface Module {
  location: string;
  text?: string;
  script: RanScript;
}

/** What a function may call: what it was seen to call, and what its code names. */
export class Callees {
  private seen: Map<RanFunction, RanFunction[]> | undefined;
  private readonly lists = new Map<RanFunction, RanFunction[]>();
  private readonly imported = new Map<RanScript, RanScript[]>();
  private readonly bindings = new Map<Contents, Map<string, CodeFunction[]>>();

  constructor(
    private readonly profile: Profile,
    private readonly functions: RanFunction[],
    private readonly findModule: FindModule<Module>,
  ) {}

  of(caller: RanFunction): RanFunction[] {
    this.seen ??= seenCallees(this.profile, this.functions);
    const list = this.lists.get(caller) ?? [
      ...new Set([...(this.seen.get(caller) ?? []), ...this.named(caller)]),
    ];
    this.lists.set(caller, list);
    return list;
  }

  private named({ script, code }: RanFunction): RanFunction[] {
    const outline = script?.outline;
    if (!script || !outline || !code) {
      return [];
    }
    const { functions, calledNames, calledMethods } = outline.contentsOf(code);
    const callbacks = functions.filter(({ binding }) => binding === undefined);
    const methodsOf = (name: string): RanFunction[] => [
      ...this.inScope(name, script, code),
      ...this.importsOf(script).flatMap((module) => this.exported(name, module)),
    ];
    return [
      ...callbacks.map((callback) => script.functionOf(callback)),
      ...[...calledNames].flatMap((name) => this.inScope(name, script, code)),
      ...[...calledMethods].flatMap(methodsOf),
    ];
  }

  /** What the name means in the nearest function around `code` that defines or imports it. */
  private inScope(name: string, script: RanScript, code: CodeFunction): RanFunction[] {
    for (let scope: CodeFunction | undefined = code; scope; scope = scope.parent) {
      const defined = this.definedIn(scope.contents, name);
      if (defined.length > 0) {
        return defined.map((func) => script.functionOf(func));
      }
      const imported = scope.contents.imports.get(name);
      if (imported) {
        const modules = modulesBehind(imported.specifier, script.loaded.file, this.findModule);
        return modules.flatMap((module) => this.exported(imported.name, module.script));
      }
    }
    return [];
  }

  private exported(name: string, script: RanScript): RanFunction[] {
    const { outline } = script;
    return (outline ? moduleScopes(outline) : []).flatMap((contents) => {
      const names = name === 'default' ? [name, contents.defaultExport ?? ''] : [name];
      const functions = names.flatMap((local) => this.definedIn(contents, local));
      return functions.map((func) => script.functionOf(func));
    });
  }

  private definedIn(contents: Contents, name: string): CodeFunction[] {
    const byName = this.bindings.get(contents) ?? groupByName(contents.functions);
    this.bindings.set(contents, byName);
    return byName.get(name) ?? [];
  }

  private importsOf(script: RanScript): RanScript[] {
    const scripts =
      this.imported.get(script) ??
      importedModules(script.loaded.file, this.findModule).map((module) => module.script);
    this.imported.set(script, scripts);
    return scripts;
  }
}

/** The top level, and the function that tsx or a UMD header puts around a whole module. */
function moduleScopes(outline: Outline): Contents[] {
  const top = outline.contentsOf(outline.topLevel);
  const last = top.functions.at(-1);
  return last && last.binding === undefined ? [top, outline.contentsOf(last)] : [top];
}

function groupByName(functions: CodeFunction[]): Map<string, CodeFunction[]> {
  const groups = new Map<string, CodeFunction[]>();
  for (const func of functions) {
    for (const name of new Set([func.binding, func.declaredName])) {
      if (name) {
        addTo(groups, name, func);
      }
    }
  }
  return groups;
}

function seenCallees(
  { stacks, frames }: Profile,
  functions: RanFunction[],
): Map<RanFunction, RanFunction[]> {
  const calls = new PairIndex();
  // V8 inlines a builtin such as `map` along with its callback. So builtins are skipped here, and
  // `a → map → b` counts as a call from `a` to `b`.
  const innermost = new Int32Array(stacks.length);
  for (let stack = 0; stack < stacks.length; stack++) {
    const func = frames.function[stacks.frame[stack]];
    const caller = stacks.parent[stack] === NONE ? NONE : innermost[stacks.parent[stack]];
    const isJavaScript = functions[func].kind === FunctionKind.JavaScript;
    innermost[stack] = isJavaScript ? func : caller;
    if (isJavaScript && caller !== NONE) {
      calls.indexOf(caller, func);
    }
  }
  const callees = new Map<RanFunction, RanFunction[]>();
  for (let call = 0; call < calls.length; call++) {
    const callee = functions[calls.second.get(call)];
    const canonical = callee.code && callee.script?.functionOf(callee.code);
    addTo(callees, functions[calls.first.get(call)], canonical ?? callee);
  }
  return callees;
}

function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key) ?? [];
  group.push(item);
  groups.set(key, group);
}
