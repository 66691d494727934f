/** Names the Node processes of a program that could not be recorded. */
import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { Profile } from '../../model/profile';
import { attempt } from '../attempt';
import { isNodeExecutable } from '../command/find-program';
import { hasFlag, parseNodeArguments } from '../command/node-arguments';
import { childrenIfCheap } from '../processes/process-list';
import { NoteKind, readNotes } from './notes';

const LOOK_EVERY_MS = 400;
const MAX_NAMES = 5;
/** With one of these, Node only starts the program, and loads no preload itself. */
const LAUNCHING_FLAGS = ['--watch', '--watch-path', '--run'];

/**
 * Most such processes are noted by the process that starts them. The rest are started by other
 * programs, as in `env -i /opt/node app.js`, and are found by looking, which only Linux makes cheap.
 */
export class UnreachedProcesses {
  /** The script of each Node process that was there at two looks in a row. */
  private readonly seen = new Map<number, string>();
  private lastLook = new Map<number, string>();
  private readonly timer: NodeJS.Timeout;

  /** With `skipsRoot`, the root is a tool that runs the program. */
  constructor(
    private readonly folder: string,
    private readonly root: number,
    private readonly skipsRoot = false,
  ) {
    this.timer = setInterval(() => this.look(), LOOK_EVERY_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** Call it before the recording's folder is removed. */
  warningsFor({ threads }: Profile): string[] {
    const recordedNames = new Set(threads.map((thread) => thread.process));
    const reached = readNotes(this.folder, NoteKind.Reached);
    threads.forEach(({ pid }) => reached.add(String(pid)));

    const ofOtherUser = readNotes(this.folder, NoteKind.OtherUser);
    const limited = readNotes(this.folder, NoteKind.LimitedPermissions);
    const outOfReach = [...this.seen]
      .filter(
        ([pid, name]) => !reached.has(String(pid)) && !ofOtherUser.has(name) && !limited.has(name),
      )
      .map(([, name]) => name);
    return [
      ...notInRun(
        [...ofOtherUser],
        'was started as another user, who cannot write to the recording; run the whole command as that user.',
      ),
      ...notInRun(
        [...limited].filter((name) => !recordedNames.has(name)),
        'ran under --permission, where only V8 can write samples; use the precise collector.',
      ),
      ...notInRun(
        [...new Set(outOfReach)],
        "was started out of Heatline's reach, such as by another user or with an emptied environment; record that process's own command.",
      ),
    ];
  }

  private look(): void {
    const thisLook = new Map<number, string>();
    const pids = this.skipsRoot ? childrenIfCheap(this.root) : [this.root];
    // The loop also visits the children that it adds.
    for (const pid of pids) {
      pids.push(...childrenIfCheap(pid));
      const script = attempt(() => scriptOf(pid));
      if (script === undefined) {
        continue;
      }
      thisLook.set(pid, script);
      // A process that is seen only once may not have got to its preload yet.
      if (this.lastLook.has(pid)) {
        this.seen.set(pid, script);
      }
    }
    this.lastLook = thisLook;
  }
}

/** `undefined` unless the process is a Node that runs a program. */
function scriptOf(pid: number): string | undefined {
  const [name, ...words] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  // Without privileges, the executable of another user's process cannot be seen.
  if (!isNodeExecutable(attempt(() => readlinkSync(`/proc/${pid}/exe`)) ?? name)) {
    return undefined;
  }
  if (!isNodeExecutable(name)) {
    return basename(name); // Its `process.title` has replaced the command line.
  }
  const args = parseNodeArguments(words);
  if (hasFlag(args, LAUNCHING_FLAGS)) {
    return undefined;
  }
  // Each word ends with a zero byte, so splitting gives an empty one at the end.
  return hasFlag(args, ['-e', '--eval']) ? 'node -e' : basename(args.script ?? '') || undefined;
}

function notInRun(names: string[], reason: string): string[] {
  if (names.length === 0) {
    return [];
  }
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  const list = names.slice(0, MAX_NAMES).join(', ') + more;
  return [
    names.length === 1
      ? `${list} is not in this run, because it ${reason}`
      : `${list} are not in this run, because each ${reason}`,
  ];
}
