import { basename, dirname } from 'node:path';
import type { Invocation } from '../launchers/launcher';
import { spellingIn, withFirstOnPath } from '../command/environment';
import { isNodeExecutable } from '../command/find-program';
import { hasFlag, parseNodeArguments } from '../command/node-arguments';
import { hasLimitedPermissions } from '../command/permission-flags';
import { withBatchShim } from './batch-shim';
import { removePreloadEntry, withPreloadEntry } from './node-options';
import { withoutShims, writeShim } from './node-shim';
import { NoteKind, type NoteWriter } from './notes';
import {
  flagsToReadPreloads,
  PRELOAD_FLAG,
  REACH_VARIABLE,
  type ReachSettings,
} from './reach-settings';
import { commandText, replaceFirstProgram } from './shell-commands';
import { shimScript } from './shim-script';
import { findNode, flagsAgainstLog, type TargetNode } from './target-node';

/**
 * A command that may act differently once NODE_OPTIONS is set. `${NODE_OPTIONS:-default}` does, and
 * so does a Node that would take the variable from a file, or that may not read the preload.
 */
const MINDS_NODE_OPTIONS = /NODE_OPTIONS|--env-file|--(experimental-)?permission/;

/** Unlike `su`, these search the PATH with root's rights, and find a shim that they cannot read. */
const SEARCHES_AS_ROOT = /\b(setpriv|capsh)\b/;

/** Rewrites a command so that every Node that it starts is recorded. */
export class Injector {
  constructor(
    private readonly settings: ReachSettings,
    private readonly notes: NoteWriter,
    private readonly ownLogFlags: string[] = [],
  ) {}

  rewrite(given: Invocation): Invocation {
    const env = { ...given.env };
    removePreloadEntry(env);
    const invocation = { ...given, env };
    const node = this.nodeNamed(given.command[0], invocation);
    if (node) {
      return this.forNode(node, invocation);
    }
    return process.platform === 'win32'
      ? this.forWindowsProgram(invocation)
      : this.forOtherProgram(invocation);
  }

  /** Puts a shim in front of whichever `node` is first on the PATH, as Yarn and nvm change it. */
  withShim(invocation: Invocation): Invocation {
    const shim = hasPath(invocation) ? this.shimFor('node', invocation) : undefined;
    return shim
      ? { ...invocation, env: withFirstOnPath(withoutShims(invocation.env), dirname(shim)) }
      : invocation;
  }

  /** V8 ends a process that cannot open the files in its flags, and those are their owner's. */
  withoutLog(): Injector {
    return new Injector({ ...this.settings, log: undefined }, this.notes);
  }

  /** For a user who cannot use the recording's files. The command starts as in a plain run. */
  leaveOut(invocation: Invocation): Invocation {
    const words = invocation.command.flatMap((word, index) =>
      // The text for a shell holds several words.
      invocation.command[index - 1] === '-c' ? (word.match(/[^\s"']+/g) ?? []) : word,
    );
    const nodeIndex = words.findIndex(isNodeExecutable);
    if (nodeIndex >= 0) {
      const { script = 'node' } = parseNodeArguments(words.slice(nodeIndex + 1));
      this.notes.write(NoteKind.OtherUser, basename(script));
    }
    return { ...invocation, env: withoutShims(invocation.env) };
  }

  /** NODE_OPTIONS is never created here: it would hide the one in a file given to `--env-file`. */
  private forNode(node: TargetNode, invocation: Invocation): Invocation {
    const [program, ...args] = invocation.command;
    const parsed = parseNodeArguments(args);
    const isLogged = !hasFlag(parsed, flagsAgainstLog(this.settings.log));
    const flags = [...(isLogged ? node.logFlags : []), PRELOAD_FLAG];
    if (hasLimitedPermissions(parsed, invocation)) {
      flags.push(...flagsToReadPreloads(this.settings));
      this.notes.write(NoteKind.LimitedPermissions, basename(parsed.script ?? 'node'));
    }
    const env = this.withSettings(invocation.env);
    if (env.NODE_OPTIONS !== undefined) {
      // Node loads the preloads in this variable before those on its command line.
      env.NODE_OPTIONS = withPreloadEntry(env.NODE_OPTIONS);
    }
    // On the PATH, a bare name would lead to the shim.
    const executable = hasPath(invocation) ? node.path : program;
    return { ...invocation, command: [executable, ...flags, ...args], env };
  }

  private forOtherProgram(given: Invocation): Invocation {
    const text = commandText(given);
    // NODE_OPTIONS reaches a Node that is started by its full path, though without V8's flags.
    const usesNodeOptions = this.settings.isAlwaysReadable && !MINDS_NODE_OPTIONS.test(text);
    const usesShim = !SEARCHES_AS_ROOT.test(text);
    const command = replaceFirstProgram(given.command, (program) => {
      const isFoundAnyway = hasPath(given) && basename(program) === program;
      return usesShim && !isFoundAnyway ? this.shimFor(program, given) : undefined;
    });
    if (!hasPath(given)) {
      return { ...given, command }; // An environment that was built from nothing stays as it is.
    }
    const env = this.withSettings(given.env);
    if (usesNodeOptions) {
      env.NODE_OPTIONS = withPreloadEntry(env.NODE_OPTIONS);
    }
    const invocation = { ...given, command, env };
    return usesShim ? this.withShim(invocation) : { ...invocation, env: withoutShims(env) };
  }

  /** Here NODE_OPTIONS is the usual way, and the shim is only for what that cannot do. */
  private forWindowsProgram(given: Invocation): Invocation {
    const usesNodeOptions = !MINDS_NODE_OPTIONS.test(commandText(given));
    const env = this.withSettings(withoutShims(given.env));
    if (usesNodeOptions) {
      env.NODE_OPTIONS = withPreloadEntry(env.NODE_OPTIONS);
    }
    const invocation = { ...given, env };
    const wantsShim = this.settings.log !== undefined || !usesNodeOptions;
    const node = wantsShim && hasPath(given) ? this.nodeNamed('node', invocation) : undefined;
    return (node && withBatchShim(invocation, node, this.settings)) ?? invocation;
  }

  private withSettings(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return { ...env, [REACH_VARIABLE]: JSON.stringify(this.settings) };
  }

  private shimFor(program: string, invocation: Invocation): string | undefined {
    const node = this.nodeNamed(program, invocation);
    return node && writeShim(this.settings.folder, shimScript(node, invocation.cwd, this.settings));
  }

  private nodeNamed(program: string, invocation: Invocation): TargetNode | undefined {
    return findNode(program, invocation, this.settings.log, this.ownLogFlags);
  }
}

function hasPath({ env }: Invocation): boolean {
  return env[spellingIn(env, 'PATH')] !== undefined;
}
