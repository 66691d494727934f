import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import type { ObjectCache } from '../json/object-cache';
import type { V8Profile } from './v8-profile';

const NODE_START = Buffer.from(',{"id":');
const CALL_FRAME_KEY = Buffer.from(',"callFrame":');
const HIT_COUNT_KEY = Buffer.from(',"hitCount":');
const CHILDREN_START = Buffer.from(',"children":[');
const TICKS_START = Buffer.from(',"positionTicks":[');
const LINE_START = Buffer.from('{"line":');
const TICK_COUNT_KEY = Buffer.from(',"ticks":');

/** A string with no escape in it. */
const TEXT = String.raw`"([^"\\\x00-\x1f]*)"`;
const POSITION = String.raw`(-1|0|[1-9]\d{0,8})`;
const PLAIN_CALL_FRAME = new RegExp(
  String.raw`^\{"functionName":${TEXT},"scriptId":"(\d+)","url":${TEXT},` +
    String.raw`"lineNumber":${POSITION},"columnNumber":${POSITION}\}$`,
);

/** In place of a number. `shortInteger` gives the same. */
const NOT_PLAIN = -1;

/**
 * The quick way through the nodes of a large profile. It takes only nodes that are spelled exactly
 * as V8 writes them, with the keys in V8's order and no white space:
 *
 *     ,{"id":2,"callFrame":{…},"hitCount":1,"children":[3],"positionTicks":[{"line":9,"ticks":1}]}
 *
 * It never throws. Any other node, or one that has not arrived whole, is left to `NodeReader`.
 */
export class PlainNodeReader {
  constructor(
    private readonly json: JsonScanner,
    private readonly profile: V8Profile,
    private readonly callFrames: ObjectCache,
  ) {}

  /** Just after a node: takes as many of the following ones as are plain. */
  takeNodes(): void {
    const { json, profile } = this;
    let endOfLastNode = json.position;
    while (this.takeNode()) {
      endOfLastNode = json.position;
    }
    json.position = endOfLastNode;
    profile.dropOpenChildren();
    profile.dropOpenTicks();
  }

  private takeNode(): boolean {
    const { json } = this;
    const id = this.integerAfter(NODE_START);
    if (id === NOT_PLAIN || !json.takeBytes(CALL_FRAME_KEY)) {
      return false;
    }
    const callFrame = this.callFrames.take(json, this.readCallFrame);
    const hitCount = this.integerAfter(HIT_COUNT_KEY);
    if (callFrame === NOT_PLAIN || hitCount === NOT_PLAIN) {
      return false;
    }
    const isPlain = this.takeChildren() && this.takeTicks() && json.takeByte(Byte.CLOSE_BRACE);
    if (isPlain) {
      this.profile.addNode(id, callFrame, hitCount);
    }
    return isPlain;
  }

  /** For a call frame that is not in the cache. Gives its row in the profile. */
  private readonly readCallFrame = (text: string, end: number): number => {
    const match = PLAIN_CALL_FRAME.exec(text);
    if (!match) {
      return NOT_PLAIN;
    }
    this.json.position = end;
    const [, functionName, scriptId, url, line, column] = match;
    const position = { lineNumber: Number(line), columnNumber: Number(column) };
    return this.profile.callFrames.push({ functionName, scriptId, url, ...position }) - 1;
  };

  private takeChildren(): boolean {
    const { json, profile } = this;
    if (!json.takeBytes(CHILDREN_START)) {
      return true;
    }
    do {
      const id = json.shortInteger();
      if (id === NOT_PLAIN) {
        return false;
      }
      profile.childId.push(id);
    } while (json.takeByte(Byte.COMMA));
    return json.takeByte(Byte.CLOSE_BRACKET);
  }

  private takeTicks(): boolean {
    const { json, profile } = this;
    if (!json.takeBytes(TICKS_START)) {
      return true;
    }
    do {
      const line = this.integerAfter(LINE_START);
      const count = this.integerAfter(TICK_COUNT_KEY);
      if (line === NOT_PLAIN || count === NOT_PLAIN || !json.takeByte(Byte.CLOSE_BRACE)) {
        return false;
      }
      profile.addTicks(line, count);
    } while (json.takeByte(Byte.COMMA));
    return json.takeByte(Byte.CLOSE_BRACKET);
  }

  private integerAfter(key: Uint8Array): number {
    return this.json.takeBytes(key) ? this.json.shortInteger() : NOT_PLAIN;
  }
}
