/** The little that Heatline reads of what a shell is asked to do. */
import { basename, resolve } from 'node:path';
import type { Invocation } from '../launchers/launcher';
import { findProgram } from '../command/find-program';
import { peekAtText } from '../command/peek-at-text';

const SHELL = /^((a|ba|da|k|z)?sh|cmd)(\.exe)?$/i;
const COMMAND_FLAG = /^(-[a-z]*|\/)c$/;
/** A script for another interpreter, or no text at all. */
const NOT_FOR_SHELL = /^#!(?!.*sh\b)|\0/;
/** What may come before the program: `DEBUG=1 exec`. */
const PREFIX = /\s*(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'`();&|\\])*\s+)*(?:exec\s+)?/;
/** In double, single or no quotes. */
const PROGRAM = /"([^"$`]+)"|'([^']+)'|([^\s"'$`]+)/;
const FIRST_WORD = new RegExp(`^(${PREFIX.source})(?:${PROGRAM.source})(?=\\s)`);

/** A program may start the same tool thousands of times. */
const scriptByPath = new Map<string, string>();

/** One word for `sh`. */
export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** In `sh -c '"/opt/node" app.js'`, puts what `replace` gives in place of `/opt/node`. */
export function replaceFirstProgram(
  command: string[],
  replace: (program: string) => string | undefined,
): string[] {
  if (!SHELL.test(basename(command[0]))) {
    return command;
  }
  const textIndex = command.findIndex((word) => COMMAND_FLAG.test(word)) + 1;
  const match = textIndex > 0 ? FIRST_WORD.exec(command[textIndex] ?? '') : null;
  if (!match) {
    return command;
  }
  const [start, prefix, ...quotings] = match;
  const replacement = replace(quotings.find(Boolean) ?? '');
  if (replacement === undefined) {
    return command;
  }
  const text = prefix + quoteForShell(replacement) + command[textIndex].slice(start.length);
  return command.map((word, index) => (index === textIndex ? text : word));
}

/** The command's words, followed by the text of the shell script that it runs, if any. */
export function commandText(invocation: Invocation): string {
  return [...invocation.command, ...scriptsOf(invocation).map(readShellScript)].join(' ');
}

/** The files that may be the script. */
function scriptsOf(invocation: Invocation): string[] {
  const [program, ...args] = invocation.command;
  if (!SHELL.test(basename(program))) {
    const path = findProgram(program, invocation);
    return path ? [path] : [];
  }
  // With `-c`, the operand is a command, such as `./start.sh` or `bash start.sh`.
  const operand = args.find((word) => !word.startsWith('-')) ?? '';
  const words = args.some((word) => COMMAND_FLAG.test(word)) ? operand.split(/\s+/, 2) : [operand];
  return words.map((word) => resolve(invocation.cwd, word));
}

function readShellScript(path: string): string {
  let script = scriptByPath.get(path);
  if (script === undefined) {
    const text = peekAtText(path);
    script = NOT_FOR_SHELL.test(text) ? '' : text;
    scriptByPath.set(path, script);
  }
  return script;
}
