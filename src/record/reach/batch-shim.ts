/**
 * The shim of Windows: a `node.cmd` first on the PATH, for a Node that `cmd.exe` starts.
 *
 * A batch file is a poor stand-in for an executable. Another batch file that starts it without
 * `call` never gets its turn back, and its arguments are parsed a second time. So it is used only
 * where neither can matter. Any other Node is still reached through NODE_OPTIONS.
 */
import { basename, dirname } from 'node:path';
import { withFirstOnPath } from '../command/environment';
import { findProgram } from '../command/find-program';
import { PERMISSION_FLAGS } from '../command/permission-flags';
import type { Invocation } from '../launchers/launcher';
import { withoutShims, writeShim } from './node-shim';
import { PRELOAD_FLAG, type ReachSettings } from './reach-settings';
import { flagsAgainstLog, type TargetNode } from './target-node';

const CMD = /^cmd(\.exe)?$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;
/** The batch files that package managers write start Node as their last act. */
const ENDS_WITH_NODE = /([\\/]node_modules[\\/]\.bin[\\/][^\\/]+|[\\/](p?np[mx]|yarn))\.cmd$/i;
const OTHER_SHELL = /^(powershell|pwsh|(ba)?sh|start|call)(\.exe)?$/i;

/** `undefined` where the shim might change what the command does. */
export function withBatchShim(
  invocation: Invocation,
  node: TargetNode,
  settings: ReachSettings,
): Invocation | undefined {
  const plain = { ...invocation, env: withoutShims(invocation.env) };
  const find = (word: string): string | undefined => findProgram(word, plain);
  const unserved = [...PERMISSION_FLAGS, ...flagsAgainstLog(settings.log)];
  if (find('node') !== node.path || !bearsBatchShim(plain.command, find, unserved)) {
    return undefined;
  }
  const { text, variables } = batchFile([node.path, ...node.logFlags, PRELOAD_FLAG]);
  const shim = writeShim(settings.folder, text);
  return shim === undefined
    ? undefined
    : { ...invocation, env: { ...withFirstOnPath(plain.env, dirname(shim)), ...variables } };
}

/**
 * A batch file that runs `command` with its own arguments. `cmd.exe` reads such a file in an old
 * code page, so each letter outside ASCII, such as the é of José, comes from a variable.
 */
export function batchFile(command: string[]): { text: string; variables: Record<string, string> } {
  const variables: Record<string, string> = {};
  const quoted = command.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
  const inAscii = quoted.replace(/[^ -~]+/g, (letters) => {
    const name = `HEATLINE_${Buffer.from(letters).toString('hex')}`;
    variables[name] = letters;
    return `%${name}%`;
  });
  return { text: `@${inAscii} %*\r\n`, variables };
}

/** `find` gives the file that a word would start. The shim cannot heed the `unservedFlags`. */
export function bearsBatchShim(
  [program, ...args]: string[],
  find: (word: string) => string | undefined,
  unservedFlags: string[],
): boolean {
  const text = args.join(' ');
  const isCmd = CMD.test(basename(program));
  // Node puts a second pair of quotes around all of the text.
  const words = isCmd ? wordsOf(args.at(-1)?.replace(/^"(.*)"$/s, '$1') ?? '') : [];
  const batchFiles = [program, ...(isCmd ? args : []), ...words]
    .map((word) => (BATCH_FILE.test(word) ? (find(word) ?? word) : find(word)) ?? '')
    .filter((file) => BATCH_FILE.test(file));
  return (
    (isCmd || batchFiles.length > 0) &&
    batchFiles.every((file) => ENDS_WITH_NODE.test(file)) &&
    !words.some((word) => OTHER_SHELL.test(word)) &&
    !text.includes('^') &&
    !text.split(/[\s"=]+/).some((word) => unservedFlags.includes(word))
  );
}

function wordsOf(text: string): string[] {
  return (text.match(/"[^"]*"|[^\s"&|()<>]+/g) ?? []).map((word) => word.replaceAll('"', ''));
}
