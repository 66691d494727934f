import type { RecordingResult } from './recording';

/** What to tell the user about a run that was just saved. */
export function notesOf({ fallbackReason, warnings }: RecordingResult): string[] {
  return fallbackReason ? [fallbackReason, ...warnings] : warnings;
}
