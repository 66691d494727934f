/** Why a program failed, in words that follow its exit code. */
import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { SIGNAL_BASE } from '../catalog/exit-codes';

const LONGEST_LINE = 200;

interface KnownEnding {
  /** The line in which the shell, Node or npm says what it ended of. */
  line: RegExp;
  /** What the code means where that line was not seen, as in a terminal. */
  meaning?: string;
}

const KNOWN_ENDINGS: Record<number, KnownEnding | undefined> = {
  1: { line: /^npm (?:error|ERR!) Missing script|is not recognized as an internal or external/ },
  9: { line: /: (?:bad option: |--\S+ is not allowed in NODE_OPTIONS)/ },
  126: {
    line: /: (?:Permission denied|cannot execute.*)$/i,
    meaning: 'A shell gives that code for a command that it may not run.',
  },
  127: {
    line: /not found\b|: No such file or directory$/,
    meaning: 'A shell gives that code for a command that it cannot find.',
  },
  134: { line: /^FATAL ERROR: / },
};

/** For a program that no uncaught error ended. An error that it only printed is never named. */
export function failureCause(exitCode: number, stderr: string): string | undefined {
  const known = KNOWN_ENDINGS[exitCode];
  const lines = stripVTControlCharacters(stderr).split(/\r?\n/);
  const line = lines.findLast((candidate) => known?.line.test(candidate));
  return line?.trim().slice(0, LONGEST_LINE) ?? known?.meaning ?? signalMeaning(exitCode);
}

function signalMeaning(exitCode: number): string | undefined {
  const signal = Object.entries(constants.signals).find(
    ([, number]) => number === exitCode - SIGNAL_BASE,
  );
  return signal && `That code stands for the signal ${signal[0]}.`;
}
