import type { Protocol } from 'devtools-protocol';
import { FIRST_PRELOAD_FILE } from '../../formats/recording/preload-files';
import { NO_SCRIPT_ID } from '../../formats/v8/call-frame';
import { isTopLevelFrame } from './scripts/disk-text';
import { WRAPPER_NAME } from '../wrap-method';

type Profile = Protocol.Profiler.Profile;
type Node = Protocol.Profiler.ProfileNode;

/** Recognises Heatline's own script in the recorded thread. */
export type HeatlineUrlTest = (url: string) => boolean;

const IDLE: Protocol.Runtime.CallFrame = {
  functionName: '(idle)',
  scriptId: NO_SCRIPT_ID,
  url: '',
  lineNumber: -1,
  columnNumber: -1,
};

/**
 * Takes Heatline's own script out of a profile. The time in it, and in Node's code that
 * it called, becomes idle time. The program's code that it called, such as an `exit` listener,
 * moves up to the nearest caller that stays, and so does what a wrapper calls for the program.
 */
export function withoutHeatlineSamples(profile: Profile, isHeatlineUrl: HeatlineUrlTest): Profile {
  if (!profile.nodes.some(({ callFrame }) => isHeatlineUrl(callFrame.url))) {
    return profile;
  }
  const nodeOfId = new Map(profile.nodes.map((node) => [node.id, node]));
  const [root] = profile.nodes;
  const kept = new Map<number, Node>();
  const pending: { node: Node; caller?: Node; isUnderOwn: boolean }[] = [
    { node: root, isUnderOwn: false },
  ];
  for (const { node, caller, isUnderOwn } of pending) {
    const { url } = node.callFrame;
    const isOwn = isHeatlineUrl(url) || (isUnderOwn && (url === '' || url.startsWith('node:')));
    const copy = isOwn ? caller : { ...node, children: [] };
    if (!isOwn && copy) {
      kept.set(node.id, copy);
      caller?.children?.push(node.id);
    }
    const isOwnWork = isOwn && (isUnderOwn || !isWrapper(node.callFrame));
    for (const child of node.children?.flatMap((id) => nodeOfId.get(id) ?? []) ?? []) {
      pending.push({ node: child, caller: copy, isUnderOwn: isOwnWork });
    }
  }
  const idle = { id: profile.nodes.reduce((most, { id }) => Math.max(most, id), 0) + 1 };
  kept.get(root.id)?.children?.push(idle.id);
  return {
    ...profile,
    nodes: [...kept.values(), { ...idle, callFrame: IDLE }],
    samples: profile.samples?.map((id) => (kept.has(id) ? id : idle.id)),
  };
}

/** Once loaded, the first preload only stands between the program and such calls as `execSync`. */
function isWrapper(callFrame: Protocol.Runtime.CallFrame): boolean {
  const isFirstPreload = callFrame.url.endsWith(FIRST_PRELOAD_FILE);
  return callFrame.functionName === WRAPPER_NAME || (isFirstPreload && !isTopLevelFrame(callFrame));
}
