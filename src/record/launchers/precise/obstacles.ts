/** What keeps the precise collector from a process. Each obstacle is a clause to follow "because". */
import { isNewerThanKnown } from '../../../formats/v8-log/v8-versions';
import { canLogPositions } from '../../logging/log-flags';
import type { NodeFeatures } from '../../command/node-features';

export const OWN_PROFILE = "the program runs a CPU profile of its own, which silences V8's log";
export const SILENT_LOG =
  "V8's log fell silent, as it does under a CPU profile of the program's own or on a full disk";

interface FlagRule {
  flags: string[];
  /** Follows the flag's name. */
  effect: string;
  /** The log would work, so a user who asks for the precise collector by name gets it. */
  isMatterOfChoice?: boolean;
}

const FLAG_RULES: FlagRule[] = [
  {
    flags: ['--snapshot-blob', '--build-snapshot', '--build-snapshot-config'],
    effect: 'ties the program to the V8 flags that its snapshot is built with',
  },
  {
    flags: ['--prof', '--logfile', '--no-logfile-per-isolate'],
    effect: "takes V8's log for the program itself",
  },
  { flags: ['--cpu-prof'], effect: "runs a CPU profile, which silences V8's log" },
  {
    flags: ['--inspect', '--inspect-brk', '--inspect-wait'],
    effect: "lets in a debugger, whose changes to the code V8's log does not show",
    isMatterOfChoice: true,
  },
  {
    flags: [
      '--jitless',
      '--lite-mode',
      '--max-opt',
      '--no-opt',
      '--no-turbofan',
      '--sparkplug',
      '--always-sparkplug',
      '--maglev',
    ],
    effect: "chooses V8's compilers, which the precise collector would overrule",
    isMatterOfChoice: true,
  },
];

/** The flags with which a Node is left to the inspector. */
export function obstructingFlags(isAuto: boolean): string[] {
  return FLAG_RULES.filter((rule) => isAuto || !rule.isMatterOfChoice).flatMap(
    ({ flags }) => flags,
  );
}

/** `nodeFlags` are Node's own, without the script and its arguments. */
export function obstacleInFlags(nodeFlags: string[]): string | undefined {
  const names = nodeFlags.map((flag) => flag.split('=')[0].replaceAll('_', '-'));
  for (const { flags, effect } of FLAG_RULES) {
    const found = flags.find((flag) => names.includes(flag));
    if (found) {
      return `${found} ${effect}`;
    }
  }
  return undefined;
}

export function obstacleInSystem(platform: NodeJS.Platform): string | undefined {
  return platform === 'win32'
    ? "on Windows V8's log is locked while the program runs, and is sampled only every 16 ms"
    : undefined;
}

/** `node` is `undefined` if it did not say what it is. */
export function obstacleInNode(node: NodeFeatures | undefined): string | undefined {
  if (!node || !canLogPositions(node)) {
    return "this Node does not take V8's logging flags";
  }
  return obstacleInV8(...node.v8);
}

export function obstacleInV8(major: number, minor: number): string | undefined {
  return isNewerThanKnown(major, minor)
    ? `V8 ${major}.${minor} is newer than any whose log Heatline knows`
    : undefined;
}
