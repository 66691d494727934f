/**
 * The first preload's entry in NODE_OPTIONS. The variable is the entry alone only if Heatline
 * created it, so that taking the entry out gives back exactly what the user had.
 */
import { FIRST_PRELOAD } from './reach-settings';

// Inside quotes, Node reads a backslash as an escape.
export const PRELOAD_ENTRY = `--require "${FIRST_PRELOAD.replace(/["\\]/g, '\\$&')}"`;

/** The entry comes first, so that the user's own preloads are recorded too. */
export function withPreloadEntry(options: string | undefined): string {
  return options === undefined ? PRELOAD_ENTRY : `${PRELOAD_ENTRY} ${options}`;
}

export function removePreloadEntry(env: NodeJS.ProcessEnv): void {
  const options = env.NODE_OPTIONS;
  if (options === PRELOAD_ENTRY) {
    delete env.NODE_OPTIONS;
  } else if (options?.includes(PRELOAD_ENTRY)) {
    env.NODE_OPTIONS = options.replaceAll(`${PRELOAD_ENTRY} `, '').replaceAll(PRELOAD_ENTRY, '');
  }
}
