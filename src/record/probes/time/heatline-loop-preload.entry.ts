// Notes when a thread's event loop turns. Samples cannot tell one long callback from many short
// ones in a row. It runs before the program in every thread, and must never break its host.
import * as timers from 'node:timers';
import { LOOP_SUFFIX, type LoopEntry } from '../../../formats/recording/loop-journal';
import { attempt } from '../../attempt';
import { readProbeSettings } from '../probe-settings';
import { CLOCK_ORIGIN, idleSoFar, now } from '../thread-clock';
import { ThreadFile } from '../thread-file';

// Taken before the program runs, since fake timers replace them.
const { setImmediate, setTimeout } = timers;
const { stringify } = JSON;

/** A turn is noted after this much work, so a kill leaves the last stretch's start known as well. */
const NOTE_AFTER_BUSY_MS = 20;
/** A loop that turns this often in `REST_MS` is left alone for as long again. */
const MANY_TURNS = 8;
const REST_MS = 7;

/** An immediate that is not referenced runs in each turn, and never wakes a loop that is idle. */
function watchLoop(file: ThreadFile): void {
  let lastTurn = now();
  let idleAtLastTurn = 0;
  let busyAtLastNote = lastTurn;
  let countedSince = lastTurn;
  let turns = 0;

  function onTurn(): void {
    const [time, idle] = [now(), idleSoFar()];
    if (time - idle - busyAtLastNote >= NOTE_AFTER_BUSY_MS) {
      const entry: LoopEntry = [CLOCK_ORIGIN + lastTurn, time - lastTurn, idle - idleAtLastTurn];
      file.append(stringify(entry));
      busyAtLastNote = time - idle;
    }
    lastTurn = time;
    idleAtLastTurn = idle;
    if (time - countedSince >= REST_MS) {
      countedSince = time;
      turns = 0;
    }
    if (file.isWanted) {
      (++turns < MANY_TURNS ? setImmediate(onTurn) : setTimeout(onTurn, REST_MS)).unref();
    }
  }
  setImmediate(onTurn).unref();
}

attempt(() => {
  const settings = readProbeSettings();
  if (settings) {
    watchLoop(new ThreadFile(settings.folder, LOOP_SUFFIX));
  }
});
