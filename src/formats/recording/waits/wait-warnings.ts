import type { Script, Thread } from '../../../model/profile';

/** The latest of what a thread's journal says about the burden of measuring. */
export interface Load {
  sampled?: { since: number; oneIn: number; longestMissed: number };
  promisesPerSecond?: number;
}

/** A missed wait shorter than this is one of the many, and would not have stood out. */
const NOTABLE_MISS_MICROSECONDS = 20_000;
/** What TypeScript, esbuild, Babel and SWC put in place of an async function for old targets. */
const ASYNC_HELPER = /\b(?:__awaiter|__async|_asyncToGenerator|_async_to_generator)\(/;

export function loadWarning(thread: Thread, load: Load): string | undefined {
  const { sampled, promisesPerSecond } = load;
  const who = thread.name === 'main' ? (thread.process ?? 'the program') : thread.name;
  const sentences: string[] = [];
  if (promisesPerSecond !== undefined) {
    const rate = Number(promisesPerSecond.toPrecision(2)).toLocaleString('en-US');
    sentences.push(
      `Measuring waits slowed ${who}, which made about ${rate} promises a second; for its speed, record time alone.`,
    );
  }
  if (sampled) {
    sentences.push(
      `The waits of ${who} came too fast to look at each, so as few as 1 in ${sampled.oneIn} were sampled: their figures are estimates, and a line that seldom waits may be missing. A lighter load gives exact ones.`,
    );
  }
  if (sampled && sampled.longestMissed >= NOTABLE_MISS_MICROSECONDS) {
    const ms = Math.round(sampled.longestMissed / 1000);
    sentences.push(`Waits of up to ${ms} ms were missed.`);
  }
  return sentences.length > 0 ? sentences.join(' ') : undefined;
}

/** Node has threads of its own that load no preload, so only a whole process is worth a warning. */
export function missedWarning(threads: Thread[]): string | undefined {
  const names = new Set(
    threads.filter(({ name }) => name === 'main').map(({ process }) => process),
  );
  return names.size > 0
    ? `The waits of ${[...names].join(', ')} are missing, because it could not write to the temporary folder or its file there was removed; allow that, or set TMPDIR (TEMP on Windows) to another folder.`
    : undefined;
}

export function compiledAwayWarning({ text = '' }: Script): string | undefined {
  return ASYNC_HELPER.test(text)
    ? 'Some code was compiled for a target without await, so its waits are in a helper of the compiler and not on your lines; compile it for ES2018 or later.'
    : undefined;
}
