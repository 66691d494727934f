/**
 * The quick way through the nodes of a large profile. It takes only those that are spelled exactly
 * as V8 writes them, with a call frame seen before, and leaves any other to `NodeReader`.
 */
import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import type { ObjectCache } from '../json/object-cache';
import { Phrase } from '../json/phrase';
import type { V8Profile } from './v8-profile';

const NEXT_NODE = new Phrase('},{"id":');
const CALL_FRAME = new Phrase(',"callFrame":');
const HIT_COUNT = new Phrase(',"hitCount":');
const CHILDREN = new Phrase(',"children":[');
const POSITION_TICKS = new Phrase(',"positionTicks"');
const FIRST_LINE = new Phrase(':[{"line":');
const NEXT_LINE = new Phrase('},{"line":');
const TICKS = new Phrase(',"ticks":');

const LEAST_CHILD_BYTES = 2;
const LEAST_OBJECT_BYTES = 20;
const NOT_PLAIN = -1;

/** Call it just after a node. */
export function takePlainNodes(json: JsonScanner, profile: V8Profile, frames: ObjectCache): void {
  const bytesLeft = json.end - json.position;
  const objects = Math.ceil(bytesLeft / LEAST_OBJECT_BYTES);
  const ids = profile.nodeId.roomFor(objects);
  const callFrames = profile.callFrame.roomFor(objects);
  const hitCounts = profile.hitCount.roomFor(objects);
  const childrenEnds = profile.childrenEnd.roomFor(objects);
  const ticksEnds = profile.ticksEnd.roomFor(objects);
  const childIds = profile.childId.roomFor(Math.ceil(bytesLeft / LEAST_CHILD_BYTES));
  const tickLines = profile.tickLine.roomFor(objects);
  const tickCounts = profile.tickCount.roomFor(objects);

  let nodes = profile.nodeId.length;
  let children = profile.childId.length;
  let ticks = profile.tickLine.length;
  let closingBrace = --json.position;
  while (NEXT_NODE.take(json)) {
    const id = json.shortInteger();
    const callFrame = CALL_FRAME.take(json) ? frames.take(json) : undefined;
    const hitCount = HIT_COUNT.take(json) ? json.shortInteger() : NOT_PLAIN;
    if (id < 0 || callFrame === undefined || hitCount < 0) {
      break;
    }
    children = CHILDREN.take(json) ? takeChildren(json, childIds, children) : children;
    ticks = POSITION_TICKS.take(json) ? takeTicks(json, tickLines, tickCounts, ticks) : ticks;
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
}

/** Gives the row after the last. */
function takeChildren(json: JsonScanner, ids: Int32Array, firstRow: number): number {
  for (let row = firstRow; ;) {
    const id = json.shortInteger();
    if (id < 0) {
      return NOT_PLAIN;
    }
    ids[row++] = id;
    const after = json.bytes[json.position++];
    if (after !== Byte.COMMA) {
      return after === Byte.CLOSE_BRACKET ? row : NOT_PLAIN;
    }
  }
}

/** Gives the row after the last. */
function takeTicks(
  json: JsonScanner,
  lines: Int32Array,
  counts: Int32Array,
  firstRow: number,
): number {
  let row = firstRow;
  for (let more = FIRST_LINE.take(json); more; more = NEXT_LINE.take(json)) {
    const line = json.shortInteger();
    const count = TICKS.take(json) ? json.shortInteger() : NOT_PLAIN;
    if (line < 0 || count < 0) {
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
}
