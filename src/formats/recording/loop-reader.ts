import { SHORTEST_BLOCK_MS, type EventLoop } from '../../model/event-loop';
import type { ProfileBuilder, ThreadBuilder } from '../../model/profile-builder';
import { LOOP_SUFFIX, type LoopEntry } from './loop-journal';
import { ThreadFiles, type ThreadFileReader } from './thread-files';

/** Gives each thread the long turns of its event loop. */
export function openLoopReader(folder: string, builder: ProfileBuilder): ThreadFiles {
  return new ThreadFiles(folder, LOOP_SUFFIX, builder, readerFor);
}

function readerFor(thread: ThreadBuilder): ThreadFileReader {
  const longTurns: EventLoop['longTurns'] = [];
  let lastTurn = 0;
  return {
    addLine(line) {
      const [start, duration, idleMs] = JSON.parse(line) as LoopEntry;
      if (![start, duration, idleMs].every(Number.isFinite)) {
        throw new TypeError('Not an entry.');
      }
      lastTurn = start + duration;
      if (duration - idleMs >= SHORTEST_BLOCK_MS) {
        longTurns.push({ start, end: lastTurn });
      }
    },
    publish() {
      thread.info = { ...thread.info, eventLoop: { longTurns: longTurns.slice(), lastTurn } };
    },
  };
}
