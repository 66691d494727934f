import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../model/input-error';
import type { Profile } from '../model/profile';
import type { Invocation } from '../record/launchers/launcher';
import { failureOf } from '../record/processes/run-tool';
import { startRecording } from '../record/recording';
import { SIDE_NAMES, type SideCopy } from './copy-sides';
import { explainForeignCode, type Isolation } from './foreign-code';
import { isWithin, movedPath } from './paths';
import { prepare } from './prepare';
import { MissingFileError, type AgainstRequest } from './request';
import { invocationIn } from './side-invocation';

/** Enough to hold the error that a command died of, and its stack. */
const OUTPUT_TAIL = 16_384;

export interface SideSetting extends Isolation {
  request: AgainstRequest;
  /** Stored in each of the side's runs. */
  warnings: string[];
}

/** Builds and records the copy of one side. */
export class SideRecorder {
  private output = '';
  private soundRuns = 0;

  constructor(
    private readonly copy: SideCopy,
    private readonly setting: SideSetting,
  ) {}

  async prepare(commandLine: string): Promise<void> {
    const { signal, onProgress } = this.setting.request;
    const name = SIDE_NAMES[this.copy.side];
    onProgress?.(`Preparing the ${name}`);
    const { cwd, env } = this.invocation();
    const exitCode = await prepare({ commandLine, cwd, env, onOutput: this.listen(), signal });
    signal?.throwIfAborted();
    if (exitCode !== 0) {
      throw new InputError(
        `Preparing the ${name} failed with exit code ${exitCode}${this.quote()}; give a command that works in a fresh checkout.`,
      );
    }
  }

  /** Saves a whole and sound run, or throws. `signal` stops the program. */
  async record(output: string, turn: string, signal: AbortSignal): Promise<void> {
    const { request, versions } = this.setting;
    const invocation = this.invocation();
    this.checkFiles(invocation);
    const version = this.copy.side === 'base' ? versions.baselineName : SIDE_NAMES.head;
    const recording = await startRecording({
      ...request.recording,
      ...invocation,
      output,
      title: `${request.title} @ ${version}`,
      signal,
      onOutput: this.listen(),
      review: (profile, ending) => {
        const checked = this.review(profile, ending.exitCode, turn);
        return typeof checked === 'string'
          ? checked
          : (request.review?.(checked, ending) ?? checked);
      },
    });
    const stop = (): void => recording.stop();
    signal.addEventListener('abort', stop);
    if (signal.aborted) {
      stop();
    }
    const result = await recording.result.finally(() => signal.removeEventListener('abort', stop));
    signal.throwIfAborted();
    if (result.output === undefined) {
      throw new InputError(this.inUsersTerms(result.problem ?? 'No run could be saved.'));
    }
    this.soundRuns++;
  }

  /** Worked out afresh, as building the side can add to what its variables may name. */
  private invocation(): Invocation {
    const { request, versions } = this.setting;
    return invocationIn(this.copy.root, request, versions);
  }

  private review(profile: Profile, exitCode: number, turn: string): Profile | string {
    const { request, warnings } = this.setting;
    if (exitCode !== 0 && !request.comparison.allowIncomplete) {
      const advice =
        this.soundRuns > 0
          ? 'it had worked before, so compare a command that succeeds every time'
          : `each side runs in a copy without the files that git ignores, so build those with ${request.names.prepare} or name them in ${request.names.share}`;
      return `The ${SIDE_NAMES[this.copy.side]} failed with exit code ${exitCode}${this.quote()}; ${advice}.`;
    }
    const { folder, original } = this.copy;
    return (
      explainForeignCode(profile, this.copy, this.setting) ?? {
        ...profile,
        run: { ...profile.run, turn, copy: { folder, original } },
        warnings: [...warnings, ...profile.warnings],
      }
    );
  }

  /** A script that was written for this very comparison is not in the baseline. */
  private checkFiles({ command, cwd }: Invocation): void {
    const { request, versions } = this.setting;
    const scripts = command.filter((word) => /^[^-].*\.[cm]?[jt]sx?$/.test(word));
    const paths = scripts.map((word) => resolve(cwd, word));
    for (const path of paths.filter((it) => isWithin(it, this.copy.root) && !existsSync(it))) {
      const file = movedPath(path, this.copy.root, versions.root);
      if (existsSync(file)) {
        const name = movedPath(path, cwd, '');
        const inHead = movedPath(path, this.copy.folder, join(this.setting.scratch, 'head'));
        const { share, prepare } = request.names;
        // If the working tree's copy lacks it too, git ignores it, as it does a build.
        throw existsSync(inHead)
          ? new MissingFileError(
              `${versions.baselineName} has no ${name}; to run the working tree's on both sides, name it in ${share}.`,
              file,
            )
          : new InputError(
              `git ignores ${name}, so neither side has it; give the command that builds it in ${prepare}.`,
            );
      }
    }
  }

  private listen(): (text: string) => void {
    this.output = '';
    return (text) => {
      this.output = (this.output + text).slice(-OUTPUT_TAIL);
      this.setting.request.onOutput?.(text);
    };
  }

  private quote(): string {
    const output = stripVTControlCharacters(this.output).trim();
    const errorLine = /^\w*Error\b.{0,300}/m.exec(output)?.[0].trim();
    return output ? ` (${this.inUsersTerms(errorLine ?? failureOf({ output }))})` : '';
  }

  private inUsersTerms(text: string): string {
    return text.replaceAll(this.copy.root, () => this.setting.versions.root);
  }
}
