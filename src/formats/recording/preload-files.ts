import { MEASURES } from '../../catalog/measures';

/** The one file that a recorded process is told to load. It loads the other preloads. */
export const FIRST_PRELOAD_FILE = 'heatline-preload.js';
export const LOG_PRELOAD_FILE = 'heatline-log-preload.js';
export const INSPECTOR_PRELOAD_FILE = 'heatline-inspector-preload.js';

const PRELOAD_FILES = [
  FIRST_PRELOAD_FILE,
  LOG_PRELOAD_FILE,
  INSPECTOR_PRELOAD_FILE,
  ...Object.values(MEASURES).flatMap(({ preload }) => preload ?? []),
];

/** Its hooks are work of its own, where the other preloads only pass the program's calls on. */
export function isWaitsPreloadUrl(url: string): boolean {
  return isNamed(url, `${MEASURES.waits.preload}`);
}

/** Whether a script is one that Heatline runs in the program's own threads. */
export function isPreloadUrl(url: string): boolean {
  return PRELOAD_FILES.some((file) => isNamed(url, file));
}

/** Each preload's whole name starts with `heatline-`, so that no file of the user's passes for one. */
function isNamed(url: string, file: string): boolean {
  return url.endsWith(`/${file}`) || url.endsWith(`\\${file}`);
}
