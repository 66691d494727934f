/**
 * The quick way through the nodes of a large profile. It takes only those that are spelled exactly
 * as V8 writes them, and leaves any other to `NodeReader`.
 *
 * The takers are closures because V8 compiles what a closure captured as constants.
 */
import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import type { ObjectCache } from '../json/object-cache';
import { Phrase } from '../json/phrase';
import type { CallFrame } from './call-frame';
import type { V8Profile } from './v8-profile';

/** A string with no escape in it. */
const TEXT = String.raw`"([^"\\\x00-\x1f]*)"`;
const POSITION = String.raw`(-1|0|[1-9]\d{0,8})`;
const PLAIN_CALL_FRAME = new RegExp(
  String.raw`^\{"functionName":${TEXT},"scriptId":"(\d+)","url":${TEXT},` +
    String.raw`"lineNumber":${POSITION},"columnNumber":${POSITION}\}$`,
);

/** Few, so that V8 has seen a batch end before it compiles the loop. */
const BATCH_NODES = 64;
const NOT_PLAIN = -1;

/** Makes a function to call just after a node. */
export function plainNodeTaker(
  json: JsonScanner,
  profile: V8Profile,
  cache: ObjectCache,
): () => void {
  const nextNode = new Phrase('},{"id":');
  const hitCountKey = new Phrase(',"hitCount":');
  const takeCallFrame = callFrameTaker(json, profile.callFrames, cache);
  const takeChildren = childrenTaker(json);
  const takeTicks = ticksTaker(json);

  /** Tells whether more may follow. */
  function takeBatch(): boolean {
    const ids = profile.nodeId.roomFor(BATCH_NODES);
    const callFrames = profile.callFrame.roomFor(BATCH_NODES);
    const hitCounts = profile.hitCount.roomFor(BATCH_NODES);
    const childrenEnds = profile.childrenEnd.roomFor(BATCH_NODES);
    const ticksEnds = profile.ticksEnd.roomFor(BATCH_NODES);
    // A node that needs more room than these have is left to `NodeReader`, which makes it.
    const childIds = profile.childId.roomFor(BATCH_NODES);
    const tickLines = profile.tickLine.roomFor(BATCH_NODES);
    const tickCounts = profile.tickCount.roomFor(BATCH_NODES);

    let nodes = profile.nodeId.length;
    let children = profile.childId.length;
    let ticks = profile.tickLine.length;
    const batchEnd = nodes + BATCH_NODES;
    let closingBrace = --json.position;
    while (nodes < batchEnd && nextNode.take(json)) {
      const id = json.shortInteger();
      const callFrame = takeCallFrame();
      const hitCount = hitCountKey.take(json) ? json.shortInteger() : NOT_PLAIN;
      if (id < 0 || callFrame < 0 || hitCount < 0) {
        break;
      }
      children = takeChildren(childIds, children);
      ticks = takeTicks(tickLines, tickCounts, ticks);
      if (children < 0 || ticks < 0 || json.bytes[json.position] !== Byte.CLOSE_BRACE) {
        break;
      }
      ids[nodes] = id;
      callFrames[nodes] = callFrame;
      hitCounts[nodes] = hitCount;
      childrenEnds[nodes] = children;
      ticksEnds[nodes++] = ticks;
      closingBrace = json.position;
    }
    json.position = closingBrace + 1;
    profile.setNodeCount(nodes);
    return nodes === batchEnd;
  }
  return () => {
    let hasMore = true;
    while (hasMore) {
      hasMore = takeBatch();
    }
  };
}

/** Makes a function that gives the call frame's row in `callFrames`. */
function callFrameTaker(
  json: JsonScanner,
  callFrames: CallFrame[],
  cache: ObjectCache,
): () => number {
  const key = new Phrase(',"callFrame":');
  // A regular expression is quick from its first use, where `NodeReader` waits to be compiled.
  const takeNew = (text: string, end: number): number => {
    const match = PLAIN_CALL_FRAME.exec(text);
    if (!match) {
      return NOT_PLAIN;
    }
    json.position = end;
    callFrames.push({
      functionName: match[1],
      scriptId: match[2],
      url: match[3],
      lineNumber: Number(match[4]),
      columnNumber: Number(match[5]),
    });
    return callFrames.length - 1;
  };
  return () => (key.take(json) ? cache.take(json, takeNew) : NOT_PLAIN);
}

/** Makes a function that fills rows from `firstRow`, and gives the row after the last. */
function childrenTaker(json: JsonScanner): (ids: Int32Array, firstRow: number) => number {
  const key = new Phrase(',"children":[');
  return (ids, firstRow) => {
    if (!key.take(json)) {
      return firstRow;
    }
    for (let row = firstRow; ;) {
      const id = json.shortInteger();
      if (id < 0 || row === ids.length) {
        return NOT_PLAIN;
      }
      ids[row++] = id;
      const after = json.bytes[json.position++];
      if (after !== Byte.COMMA) {
        return after === Byte.CLOSE_BRACKET ? row : NOT_PLAIN;
      }
    }
  };
}

/** Makes a function that fills rows from `firstRow`, and gives the row after the last. */
function ticksTaker(
  json: JsonScanner,
): (lines: Int32Array, counts: Int32Array, firstRow: number) => number {
  const key = new Phrase(',"positionTicks"');
  const firstLine = new Phrase(':[{"line":');
  const nextLine = new Phrase('},{"line":');
  const countKey = new Phrase(',"ticks":');
  return (lines, counts, firstRow) => {
    if (!key.take(json)) {
      return firstRow;
    }
    let row = firstRow;
    for (let more = firstLine.take(json); more; more = nextLine.take(json)) {
      const line = json.shortInteger();
      const count = countKey.take(json) ? json.shortInteger() : NOT_PLAIN;
      if (line < 0 || count < 0 || row === lines.length) {
        return NOT_PLAIN;
      }
      lines[row] = line;
      counts[row++] = count;
    }
    const { bytes, position } = json;
    const isClosed =
      bytes[position] === Byte.CLOSE_BRACE && bytes[position + 1] === Byte.CLOSE_BRACKET;
    json.position += 2;
    return isClosed && row > firstRow ? row : NOT_PLAIN;
  };
}
