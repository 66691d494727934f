import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { InputError } from '../../model/input-error';
import type { Profile } from '../../model/profile';
import type { Invocation } from '../launchers/launcher';
import { findProgram, isNodeExecutable } from './find-program';

/** A program that fails after less sampled time than this has hardly begun its work. */
const START_MS = 1000;

const NOT_A_SCRIPT = /^(-|inspect$)/;
/** With one of these, Node may run something although no file has the script's name. */
const CHANGES_THE_ENTRY =
  /(^| )(-r|--(require|import|loader|experimental|env-file|entry|eval|print|run|snapshot|test))/;

/** Throws an `InputError` if the command cannot be started at all. */
export function checkStartable({ command, cwd, env }: Invocation): void {
  const [program] = command;
  if (!program) {
    throw new InputError('There is no command to record; give one, such as: node app.js');
  }
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The working folder ${cwd} does not exist; choose another.`);
  }
  if (findProgram(program, { cwd, env })) {
    return;
  }
  if (isNodeExecutable(program)) {
    throw new InputError(
      `Node.js was not found as "${program}"; install it, or give the full path of its executable.`,
      'unusable-node',
    );
  }
  if (/\.[cm]?[jt]s$/.test(program)) {
    throw new InputError(`${program} is not a program by itself; record "node ${program}".`);
  }
  throw new InputError(`The command "${program}" was not found; check its spelling and PATH.`);
}

/**
 * Says so if the script of `node SCRIPT` is not there. Ask before the start, since a program may
 * remove its own script, and use the answer only if the program then fails.
 */
export function explainMissingScript({ command, cwd, env }: Invocation): string | undefined {
  // After a flag whose value is a word of its own, there is no telling which word is the script.
  const scriptIndex = command.findIndex((word, index) => index > 0 && !/^--[\w-]+=/.test(word));
  const script = command[scriptIndex] as string | undefined;
  const flags = [...command.slice(1, scriptIndex), env.NODE_OPTIONS].join(' ');
  if (!isNodeExecutable(command[0]) || !script || NOT_A_SCRIPT.test(script)) {
    return undefined;
  }
  if (CHANGES_THE_ENTRY.test(flags)) {
    return undefined;
  }
  const path = resolve(cwd, script);
  try {
    createRequire(path).resolve(path);
    return undefined;
  } catch {
    return `The script ${path} does not exist; check its name and the working folder.`;
  }
}

export function explainEarlyFailure(exitCode: number, profile: Profile): string | undefined {
  return profile.endTime - profile.startTime < START_MS
    ? `The program failed with exit code ${exitCode} right after it started; see its output for the cause.`
    : undefined;
}
