import * as v from 'valibot';
import { parseJsonAs } from './parse-json';

/** What the preload tells the reader as the program runs. It is written as a thread's mark is. */
export const EVENT_PREFIX = 'heatline:event ';

const EventSchema = v.variant('type', [
  v.object({ type: v.literal('region-start'), id: v.number(), title: v.string() }),
  v.object({ type: v.literal('region-end'), id: v.number() }),
  /** The next call may start a CPU profile, under which V8 logs neither ticks nor code. */
  v.object({ type: v.literal('may-fall-silent') }),
  /** The call announced by `may-fall-silent` started no profile. */
  v.object({ type: v.literal('false-alarm') }),
  /** Only written to see whether V8 still logs. */
  v.object({ type: v.literal('ping'), token: v.string() }),
  v.object({ type: v.literal('watching-deopts') }),
  v.object({ type: v.literal('warning'), sentence: v.string() }),
]);

export type LogEvent = v.InferOutput<typeof EventSchema>;

export function parseLogEvent(scriptName: string): LogEvent | undefined {
  if (!scriptName.startsWith(EVENT_PREFIX)) {
    return undefined;
  }
  return parseJsonAs(EventSchema, scriptName.slice(EVENT_PREFIX.length));
}
