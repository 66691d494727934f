import * as Byte from '../json/byte';
import type { JsonScanner } from '../json/json-scanner';
import { KeySet } from '../json/key-set';
import type { ObjectCache } from '../json/object-cache';
import { NO_SCRIPT_ID, type CallFrame } from './call-frame';
import { NO_ID, type V8Profile } from './v8-profile';

const NODE_KEYS = new KeySet([
  'id',
  'callFrame',
  'hitCount',
  'children',
  'positionTicks',
  'parent',
]);
const TICK_KEYS = new KeySet(['line', 'ticks']);
const CALL_FRAME_KEYS = new KeySet([
  'functionName',
  'scriptId',
  'url',
  'lineNumber',
  'columnNumber',
]);

/** Reads the elements of a `nodes` array into a profile. */
export class NodeReader {
  constructor(
    private readonly json: JsonScanner,
    private readonly profile: V8Profile,
    private readonly callFrames: ObjectCache,
  ) {}

  readNode(): void {
    const { json, profile } = this;
    const start = json.position;
    let id = NO_ID;
    let parent = NO_ID;
    let callFrame: number | undefined;
    let hitCount = 0;
    profile.dropOpenChildren();
    profile.dropOpenTicks();
    for (let more = json.enterObject(); more; more = json.nextMember()) {
      switch (json.keyIn(NODE_KEYS)) {
        case 'id':
          id = json.integer();
          break;
        case 'callFrame':
          callFrame = this.callFrameIndex();
          break;
        case 'hitCount':
          hitCount = json.optionalInteger(0);
          break;
        case 'children':
          this.readChildren();
          break;
        case 'positionTicks':
          profile.dropOpenTicks();
          readTicks(json, profile);
          break;
        case 'parent':
          parent = json.optionalInteger(NO_ID);
          break;
        default:
          json.skipValue();
      }
    }
    if (id === NO_ID || callFrame === undefined) {
      return json.fail(start);
    }
    const row = profile.addNode(id, callFrame, hitCount);
    if (parent !== NO_ID) {
      profile.parentId.set(row, parent);
    }
  }

  private readChildren(): void {
    const { json, profile } = this;
    profile.dropOpenChildren();
    for (let more = json.enterArray(); more; more = json.nextElement()) {
      profile.childId.push(json.integer());
    }
  }

  private callFrameIndex(): number {
    const { json } = this;
    const read = (): number => this.profile.callFrames.push(readCallFrame(json)) - 1;
    return json.peek() === Byte.OPEN_BRACE ? this.callFrames.take(json, read) : read();
  }
}

/** Traces leave out the fields that have these values. */
export function blankCallFrame(): CallFrame {
  return { functionName: '', scriptId: NO_SCRIPT_ID, url: '', lineNumber: -1, columnNumber: -1 };
}

export function readCallFrame(json: JsonScanner): CallFrame {
  const callFrame = blankCallFrame();
  for (let more = json.enterObject(); more; more = json.nextMember()) {
    readCallFrameMember(json, json.keyIn(CALL_FRAME_KEYS), callFrame);
  }
  return callFrame;
}

export function readCallFrameMember(
  json: JsonScanner,
  key: string | undefined,
  callFrame: CallFrame,
): void {
  switch (key) {
    case 'functionName':
      callFrame.functionName = json.string();
      break;
    case 'url':
      callFrame.url = json.string();
      break;
    case 'scriptId':
      callFrame.scriptId = json.stringOrNumber() || NO_SCRIPT_ID;
      break;
    case 'lineNumber':
      callFrame.lineNumber = json.optionalInteger(-1);
      break;
    case 'columnNumber':
      callFrame.columnNumber = json.optionalInteger(-1);
      break;
    default:
      json.skipValue();
  }
}

export function readTicks(json: JsonScanner, sink: Pick<V8Profile, 'addTicks'>): void {
  for (let moreTicks = json.enterArray(); moreTicks; moreTicks = json.nextElement()) {
    let line = 0;
    let ticks = 0;
    for (let more = json.enterObject(); more; more = json.nextMember()) {
      const key = json.keyIn(TICK_KEYS);
      if (key === 'line') {
        line = json.optionalInteger(0);
      } else if (key === 'ticks') {
        ticks = json.optionalInteger(0);
      } else {
        json.skipValue();
      }
    }
    sink.addTicks(line, ticks);
  }
}
