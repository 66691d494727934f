/** For a step whose failure is expected, and leaves nothing to do or to tell. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
