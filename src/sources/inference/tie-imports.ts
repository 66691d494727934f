/**
 * Node runs an imported ES module with no frame of its importer on the stack. This charges such a
 * module to the `import` that was first to bring it in, as the stack does for a `require`.
 * It reads the program's modules from the disk, so it is done when a recording is saved.
 */
import { ownerOfScript } from '../../model/categories';
import { FunctionTableBuilder } from '../../model/code-tables';
import { NONE } from '../../model/profile';
import type { Profile, Script, StackIndex, Thread } from '../../model/profile';
import { TextLines } from '../../model/text-lines';
import { readSourceFile } from '../paths/disk';
import { isDependency, locationOfUrl } from '../paths/locations';
import { isTopLevel } from '../resolve/ran-code';
import { separateTracks } from '../resolve/separate-tracks';
import { TableAppender } from './table-appender';
import type { ImportSite } from './module-graph';

export async function withImportsTied(recorded: Profile): Promise<Profile> {
  const hasOwnEntry = ({ entry }: Thread): boolean => entry !== undefined && !isDependency(entry);
  if (!recorded.threads.some(hasOwnEntry) || modulesRunByNode(recorded).size === 0) {
    return recorded;
  }
  // The same module can come in by another import in another process.
  const { threads } = recorded;
  const { profile, trackOfFrame } = separateTracks(
    recorded,
    ({ thread }) => threads[thread].entry ?? '',
  );
  const modules = modulesRunByNode(profile);
  const importers = new Importers(profile);
  const { ModuleGraph } = await import('./module-graph');
  const graph = await ModuleGraph.create((path) => importers.textOf(path));
  const byThread = new Map<Thread, StackIndex[]>();
  for (const stack of modules.keys()) {
    const thread = threads[trackOfFrame(profile.stacks.frame[stack])?.thread ?? 0];
    const stacks = byThread.get(thread) ?? [];
    stacks.push(stack);
    byThread.set(thread, stacks);
  }
  for (const [thread, stacks] of byThread) {
    if (thread.entry === undefined) {
      continue;
    }
    const preloads = importFlags(thread.nodeFlags ?? []).flatMap(
      (specifier) => graph.resolve(specifier, profile.run.cwd ?? '.') ?? [],
    );
    const sites = graph.firstImports([...preloads, thread.entry], (found) =>
      stacks.every((stack) => found.has(modules.get(stack) ?? '')),
    );
    for (const stack of stacks) {
      importers.charge(stack, sites.get(modules.get(stack) ?? ''));
    }
  }
  return importers.build();
}

/** The stacks that end in a dependency's top level with only Node above it, and its path. */
function modulesRunByNode({
  scripts,
  functions,
  frames,
  stacks,
}: Profile): Map<StackIndex, string> {
  const categories = scripts.map((script) => ownerOfScript(script).category);
  const isOnlyNode = new Uint8Array(stacks.length);
  const modules = new Map<StackIndex, string>();
  for (let stack = 0; stack < stacks.length; stack++) {
    if (stacks.parent[stack] !== NONE && !isOnlyNode[stacks.parent[stack]]) {
      continue;
    }
    const func = frames.function[stacks.frame[stack]];
    const script = functions.script[func];
    if (script === NONE || categories[script] === 'node') {
      isOnlyNode[stack] = 1;
    } else if (
      categories[script] === 'dependency' &&
      isTopLevel(functions.name[func], functions.line[func], functions.column[func])
    ) {
      modules.set(stack, locationOfUrl(scripts[script].url));
    }
  }
  return modules;
}

/** What `--import` loads before the entry. */
function importFlags(flags: string[]): string[] {
  return flags.flatMap((flag, index) =>
    flags[index - 1] === '--import' ? flag : (/^--import=(.+)/s.exec(flag)?.[1] ?? []),
  );
}

/** Adds the importing lines to the profile. Their modules may have no sample of their own. */
class Importers {
  private readonly scripts: Script[];
  private readonly functions = new FunctionTableBuilder();
  private readonly tables: TableAppender;
  /** By path, the scripts that the run has a text for. */
  private readonly versions = new Map<string, number[]>();

  constructor(private readonly profile: Profile) {
    this.scripts = profile.scripts.slice();
    this.tables = new TableAppender(profile);
    const { name, kind, script, line, column, endLine } = profile.functions;
    name.forEach((_, func) =>
      this.functions.add({
        name: name[func],
        kind: kind[func],
        script: script[func],
        line: line[func],
        column: column[func],
        endLine: endLine[func],
      }),
    );
    this.scripts.forEach(({ url, text }, index) => {
      const path = locationOfUrl(url);
      if (text !== undefined) {
        this.versions.set(path, [...(this.versions.get(path) ?? []), index]);
      }
    });
  }

  textOf(path: string): string | undefined {
    const script = this.versions.get(path)?.at(-1);
    return script === undefined ? readSourceFile(path) : this.scripts[script].text;
  }

  charge(stack: StackIndex, site: ImportSite | undefined): void {
    const script = site && this.onlyScriptAt(site.importer);
    if (site && script !== undefined) {
      const { line, column } = new TextLines(this.scripts[script].text ?? '').positionOf(
        site.offset,
      );
      const topLevel = this.functions.add({ name: '', script, line: 1, column: 1 });
      this.tables.setInferredCaller(stack, this.tables.lineStack(topLevel, line, column));
    }
  }

  build(): Profile {
    const { profile, scripts } = this;
    return { ...profile, ...this.tables.build(), scripts, functions: this.functions.toTable() };
  }

  /**
   * The script of a file. `undefined` if it ran in several versions, as a thread's is not known.
   */
  private onlyScriptAt(path: string): number | undefined {
    const versions = this.versions.get(path) ?? [
      this.scripts.push({ url: path, text: this.textOf(path) }) - 1,
    ];
    this.versions.set(path, versions);
    const texts = new Set(versions.map((script) => this.scripts[script].text));
    return texts.size === 1 ? versions[0] : undefined;
  }
}
