import { basename } from 'node:path';
import { mapTracks } from '../model/measurements';
import { NONE, type FunctionTable, type Profile, type RunInfo } from '../model/profile';
import type { Thread } from '../model/profile';
import {
  HIDDEN,
  sourceFreeName,
  sourceFreeScope,
  sourceFreeWords,
  type Renamer,
} from './source-free-names';

/** A `data:` URL is the text of its module. */
const DATA_URL = /^data:/i;

/**
 * A resolved profile with no source text in it, neither as such nor in a URL, a name or a command.
 * Machine code gives the program away as source does, so it goes too.
 */
export function withoutSources(profile: Profile, rename: Renamer = sourceFreeName): Profile {
  const hideQuotations = quotationHider(profile);
  return {
    ...profile,
    run: sourceFreeRun(profile.run),
    warnings: profile.warnings.map(hideQuotations),
    scripts: profile.scripts.map(({ url, file }) => ({ url: sourceFreeUrl(url), file })),
    capturedFiles: new Map(),
    functions: sourceFreeFunctions(profile, rename),
    codes: [],
    threads: profile.threads.map(sourceFreeThread),
    measurements: mapTracks(profile, ({ samples }) => ({
      samples: { ...samples, code: null, codeOffset: null },
    })),
  };
}

function sourceFreeUrl(url: string): string {
  return DATA_URL.test(url) ? `data:${HIDDEN}` : url;
}

function sourceFreeRun(run: RunInfo): RunInfo {
  const nodeFlags = run.nodeFlags && sourceFreeWords(run.nodeFlags);
  if (!run.command) {
    return { ...run, nodeFlags };
  }
  const [program, ...args] = run.command;
  const freeArgs = sourceFreeWords(args);
  // A title is made of the command, unless the editor chose one.
  const hasCode = freeArgs.some((word, index) => word !== args[index]);
  const title = hasCode ? [basename(program), ...freeArgs].join(' ') : run.title;
  return { ...run, title, command: [program, ...freeArgs], nodeFlags };
}

function sourceFreeThread(thread: Thread): Thread {
  const { process, entry, nodeFlags } = thread;
  return {
    ...thread,
    // Under `node -e`, a process is named after its first argument.
    process: process && sourceFreeWords([process])[0],
    entry: entry && sourceFreeUrl(entry),
    nodeFlags: nodeFlags && sourceFreeWords(nodeFlags),
  };
}

function sourceFreeFunctions({ functions, scripts }: Profile, rename: Renamer): FunctionTable {
  const fileOf = (func: number): string | undefined => {
    const script = functions.script[func] === NONE ? undefined : scripts[functions.script[func]];
    return script?.file ?? script?.url;
  };
  return {
    ...functions,
    name: functions.name.map((name, func) => rename(name, fileOf(func))),
    scope: functions.scope.map((scope, func) => sourceFreeScope(scope, fileOf(func))),
  };
}

/** A warning may name a script by its URL, or a process by its command. */
function quotationHider({ scripts, run, threads }: Profile): (sentence: string) => string {
  const commands = [run.command?.slice(1), ...threads.map(({ nodeFlags }) => nodeFlags)];
  const code = commands.flatMap((words = []) => {
    const free = sourceFreeWords(words);
    return words.filter((word, index) => word !== free[index] && /\W/.test(word));
  });
  const urls = scripts.map(({ url }) => url).filter((url) => DATA_URL.test(url));
  const texts = [...new Set([...code, ...urls])].sort((a, b) => b.length - a.length);
  return (sentence) => texts.reduce((rest, text) => rest.replaceAll(text, HIDDEN), sentence);
}
