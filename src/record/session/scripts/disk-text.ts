/** When a file on the disk can stand for the text that ran, which spares a glance of the debugger. */
import type { Protocol } from 'devtools-protocol';
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { readSourceFile } from '../../../sources/paths/disk';
import { attempt } from '../../attempt';
import { MODULE_LOADER } from '../../../model/categories';

type CallFrame = Protocol.Runtime.CallFrame;

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
/** V8 places a function at its parameters, and a default constructor at its class. */
const FUNCTION_START = /^(?:\(|async\b|class\b|[\p{ID_Continue}$]+\s*=>)/u;
const HOOKS_OF_LOADER = /^node:internal\/modules\/(?:esm\/hooks|customization_hooks)$/;

/** `time` is in milliseconds since 1970. False for a file that is gone. */
export function isUnchangedSince(path: string, time: number): boolean {
  const stats = attempt(() => statSync(path));
  // Unlike the time of modification, this one cannot be set back.
  return stats !== undefined && stats.ctimeMs < time;
}

/** The file's text, if it is the very text that V8 hashed. */
export function fileWithHash(path: string, hash: string): string | undefined {
  const text = readSourceFile(path);
  const isSame = text !== undefined && createHash('sha256').update(text).digest('hex') === hash;
  return isSame ? text : undefined;
}

/** Whether a function starts in the text wherever V8 says that one does. */
export function fitsFunctions(text: string, functions: CallFrame[]): boolean {
  const lines = text.split(LINE_BREAK);
  return functions.every((func) => {
    const code = lines[func.lineNumber]?.slice(func.columnNumber) ?? '';
    // What sets a class's fields is named after the class, or `<static_initializer>` and the like.
    const name = func.functionName;
    const isImplicit = name.startsWith('<') || (name !== '' && text.includes(`class ${name}`));
    return isTopLevelFrame(func) || (isImplicit ? /^\S/.test(code) : FUNCTION_START.test(code));
  });
}

/**
 * Whether something hooks into Node's loading of modules, as tsx, ts-node and Babel do. Left alone,
 * the loader calls nothing outside Node but the top level of a module.
 */
export function showsLoaderHooks({ nodes }: Protocol.Profiler.Profile): boolean {
  const calledByLoader = new Set(
    nodes.flatMap(({ callFrame, children = [] }) =>
      MODULE_LOADER.test(callFrame.url) ? children : [],
    ),
  );
  return nodes.some(({ id, callFrame }) => {
    const isHook = calledByLoader.has(id) && callFrame.url.startsWith('file:');
    return (isHook && !isTopLevelFrame(callFrame)) || isStartOfHooks(callFrame);
  });
}

function isStartOfHooks(func: CallFrame): boolean {
  return (
    HOOKS_OF_LOADER.test(func.url) && /Hooks?$|HooksProxy|Request$|Worker$/.test(func.functionName)
  );
}

export function isTopLevelFrame({ functionName, lineNumber, columnNumber }: CallFrame): boolean {
  return functionName === '' && lineNumber <= 0 && columnNumber <= 0;
}
