import { basename } from 'node:path';
import type { Surroundings } from '../collector';
import { withFirstOnPath } from '../environment';
import { findProgram, isNodeExecutable } from '../find-program';
import { permitting } from '../permission-flags';
import { logFlagsFor, PRELOAD_PATH, type LogSettings } from './log-flags';
import { isShim, quoteForShell, writeShim } from './node-shim';
import { probeNode } from './probe-node';

interface LoggingNode {
  execPath: string;
  flags: string[];
}

/** The program that a shell's command starts with, in double, single or no quotes. */
const FIRST_WORD = /^"?\s*(?:exec\s+)?(?:"([^"$`]+)"|'([^']+)'|([^\s"'$`]+))(?=\s)/;
const SHELL = /^((ba|da|z)?sh|cmd)(\.exe)?$/i;

/** Rewrites commands so that every Node that they start writes a V8 log. */
export class LogInjector {
  /** `own` saves a process from probing the Node that it runs on. */
  constructor(
    private readonly settings: LogSettings,
    private readonly own?: LoggingNode,
  ) {}

  /** The arguments to give `program` in place of `args`. */
  argumentsFor(program: string, args: string[], surroundings: Surroundings): string[] {
    if (SHELL.test(basename(program))) {
      return args.map((arg, index) =>
        /^[-/]c$/.test(args[index - 1] ?? '') ? this.shellCommandFor(arg, surroundings) : arg,
      );
    }
    const node = this.nodeNamed(program, surroundings);
    return node ? [...node.flags, ...permitting(PRELOAD_PATH, args)] : args;
  }

  /** Puts a shim in front of whichever `node` is first on the PATH, as Yarn and nvm change it. */
  environmentFor(surroundings: Surroundings): NodeJS.ProcessEnv {
    const { env } = surroundings;
    const node = this.nodeNamed('node', surroundings);
    if (!node) {
      return env;
    }
    return withFirstOnPath(env, writeShim(this.settings.folder, node.execPath, node.flags));
  }

  /** `undefined` for any other program, and for a shim, which adds the flags itself. */
  nodeNamed(program: string, surroundings: Surroundings): LoggingNode | undefined {
    if (program === this.own?.execPath) {
      return this.own;
    }
    const executable = isNodeExecutable(program) && findProgram(program, surroundings);
    if (!executable || isShim(executable)) {
      return undefined;
    }
    const node = probeNode(executable, surroundings);
    const flags = node && logFlagsFor(node, this.settings);
    return flags && { execPath: node.execPath, flags };
  }

  /** A shell finds a bare `node` through the shim. This is for `"/opt/bin/node" app.js`. */
  private shellCommandFor(command: string, surroundings: Surroundings): string {
    const match = FIRST_WORD.exec(command);
    const program = match?.slice(1).find(Boolean);
    if (!match || !program || basename(program) === program) {
      return command;
    }
    const flags = this.nodeNamed(program, surroundings)?.flags ?? [];
    return [match[0], ...flags.map(quoteForShell)].join(' ') + command.slice(match[0].length);
  }
}
