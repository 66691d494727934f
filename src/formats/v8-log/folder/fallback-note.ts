import * as v from 'valibot';
import type { RecordedLog } from './log-name';
import { parseJsonAs } from './parse-json';

/** A process of a precise recording that turns to the inspector leaves `PID.fallback`, as JSON. */
export const FALLBACK_SUFFIX = '.fallback';

const NoteSchema = v.object({
  pid: v.number(),
  /** Such as `server.js`. */
  process: v.string(),
  /** A clause to follow "because". */
  obstacle: v.string(),
  /** In milliseconds since 1970. Absent if the inspector had the process from its start. */
  since: v.optional(v.number()),
  /** From the process's start to this note, which tells it from others that have had its id. */
  life: v.optional(v.tuple([v.number(), v.number()])),
});

export type FallbackNote = v.InferOutput<typeof NoteSchema>;

const MOST_NAMES = 3;
/** Node and V8 each read the clock in their own way. */
const CLOCK_SLACK_MS = 50;

export function parseFallbackNote(text: string): FallbackNote | undefined {
  return parseJsonAs(NoteSchema, text);
}

export function isNoteOn({ pid, life }: FallbackNote, log: RecordedLog): boolean {
  const [from, until] = life ?? [0, Infinity];
  return (
    pid === log.pid && from - CLOCK_SLACK_MS <= log.mainStartedAt && log.mainStartedAt <= until
  );
}

/** A sentence for each obstacle, with the processes that met it. */
export function explainFallbacks(notes: FallbackNote[]): string {
  const obstacles = new Set(notes.map(({ obstacle }) => obstacle));
  const sentences = [...obstacles].map((obstacle) => {
    const met = notes.filter((note) => note.obstacle === obstacle);
    const verb = met.every(({ since }) => since === undefined) ? 'was used for' : 'took over in';
    return `The inspector ${verb} ${namesOf(met)}, because ${obstacle}.`;
  });
  return sentences.join(' ');
}

function namesOf(notes: FallbackNote[]): string {
  const names = [...new Set(notes.map(({ process }) => process))];
  const more = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
