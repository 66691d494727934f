import { Script } from 'node:vm';
import { EVENT_PREFIX, type LogEvent } from '../../../formats/v8-log/folder/log-events';

let eventCount = 0;

/** V8 logs a script's name once, when it first compiles it, so each event has a text of its own. */
export function logEvent(event: LogEvent): void {
  new Script(String(eventCount++), { filename: EVENT_PREFIX + JSON.stringify(event) });
}
