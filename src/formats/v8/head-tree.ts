import { InputError } from '../../model/input-error';
import type { JsonScanner } from '../json/json-scanner';
import type { CallFrame } from './call-frame';
import { blankCallFrame, readCallFrame, readCallFrameMember, readTicks } from './node-reader';
import type { V8Profile } from './v8-profile';

/** A node whose closing brace is still to come. */
interface OpenNode {
  id?: number;
  hitCount: number;
  /** The oldest form has these fields on the node itself, and counts from 1. */
  ownFields: CallFrame;
  callFrame?: CallFrame;
  childIds: number[];
  ticks: [line: number, count: number][];
}

/** Reads the old form of a call tree, in which each node holds its children. */
export function readHeadTree(json: JsonScanner, profile: V8Profile): void {
  profile.clearNodes();
  const callers: OpenNode[] = [];
  let node = openNode();
  let hasMember = json.enterObject();
  for (;;) {
    if (hasMember) {
      if (readMember(json, node)) {
        json.checkDepth(2 * callers.push(node));
        node = openNode();
        hasMember = json.enterObject();
      } else {
        hasMember = json.nextMember();
      }
      continue;
    }
    const id = closeNode(node, profile);
    const caller = callers.at(-1);
    if (!caller) {
      return;
    }
    caller.childIds.push(id);
    if (json.nextElement()) {
      node = openNode();
      hasMember = json.enterObject();
    } else {
      callers.pop();
      node = caller;
      hasMember = json.nextMember();
    }
  }
}

function openNode(): OpenNode {
  return { hitCount: 0, ownFields: blankCallFrame(), childIds: [], ticks: [] };
}

/** Tells whether it stopped at the node's first child. */
function readMember(json: JsonScanner, node: OpenNode): boolean {
  const key = json.key();
  switch (key) {
    case 'children':
      return json.enterArray();
    case 'id':
      node.id = json.integer();
      break;
    case 'hitCount':
      node.hitCount = json.optionalInteger(0);
      break;
    case 'callFrame':
      node.callFrame = readCallFrame(json);
      break;
    case 'positionTicks':
      readTicks(json, { addTicks: (line, count) => void node.ticks.push([line, count]) });
      break;
    case 'selfSize':
      throw new InputError('This is a heap profile; open a CPU profile instead.');
    default:
      readCallFrameMember(json, key, node.ownFields);
  }
  return false;
}

/** Gives the node's id. A node without one gets one that no sample can name. */
function closeNode(node: OpenNode, profile: V8Profile): number {
  const { ownFields, id = -1 - profile.nodeId.length } = node;
  const callFrame = node.callFrame ?? {
    ...ownFields,
    lineNumber: ownFields.lineNumber - 1,
    columnNumber: ownFields.columnNumber - 1,
  };
  node.childIds.forEach((child) => profile.childId.push(child));
  node.ticks.forEach(([line, count]) => profile.addTicks(line, count));
  profile.addNode(id, profile.callFrames.push(callFrame) - 1, node.hitCount);
  return id;
}
