/** Compares the working tree with a commit or a folder. The one way in for the CLI and the editor. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SIDES } from '../engine/engine';
import { describeSystemError } from '../formats/io/system-error';
import { InputError } from '../model/input-error';
import { checkStartable } from '../record/command/start-checks';
import { checkOutput } from '../record/saving/recording-folder';
import { copySides, type SideCopies } from './copy-sides';
import { MOST_ROUNDS, type AgainstRequest, type AgainstResult } from './request';
import { withScratchFolder } from './scratch';
import { SideRecorder, type SideSetting } from './side-recorder';
import { Turns } from './turns';
import { findVersions, type Versions } from './versions';

/** Throws an `InputError` that says what to change, or the signal's reason if it is cancelled early. */
export async function compareAgainst(request: AgainstRequest): Promise<AgainstResult> {
  try {
    // A build may be what makes the program.
    if (request.prepare === undefined) {
      checkStartable(request);
    }
    if (request.keep) {
      await checkKept(request.keep);
    }
    const versions = await findVersions(request.against, request.cwd);
    return await withScratchFolder((scratch) =>
      compareIn(scratch, versions, request).finally(() =>
        request.onProgress?.('Removing the copies'),
      ),
    );
  } catch (error) {
    throw explainSystemError(error) ?? error;
  }
}

async function compareIn(
  scratch: string,
  versions: Versions,
  request: AgainstRequest,
): Promise<AgainstResult> {
  const { cwd, share = [], onProgress, signal, earlier } = request;
  const shared = share.map((path) => resolve(cwd, path));
  const copies = await copySides({ versions, scratch, shared, onProgress, signal });
  const warnings = packageWarnings(copies, request);
  const setting: SideSetting = { request, versions, scratch, warnings };
  const recorders = {
    base: new SideRecorder(copies.base, setting),
    head: new SideRecorder(copies.head, setting),
  };
  if (request.prepare !== undefined) {
    const from = Date.now();
    await recorders.base.prepare(request.prepare);
    await recorders.head.prepare(request.prepare);
    setting.prepared = { from, to: Date.now() };
  }

  const turns = new Turns({
    request,
    recorders,
    fingerprint: fingerprintOf(copies, request),
    newPath: (side, round) => join(scratch, 'runs', `${side}-${round}.heatline`),
  });
  await turns.resume(earlier ?? { base: [], head: [] });
  const earlierRounds = turns.rounds;
  const outcome = await turns.record();
  return { ...outcome, baselineName: versions.baselineName, rounds: turns.rounds, earlierRounds };
}

/** New runs beside the rest of an older, longer series would later be read as one. */
async function checkKept(keep: Required<AgainstRequest>['keep']): Promise<void> {
  for (const side of SIDES) {
    const paths = Array.from({ length: MOST_ROUNDS }, (_, round) => keep(side, round + 1));
    const taken = paths.find((path) => existsSync(path));
    if (taken !== undefined) {
      throw new InputError(
        `${taken} is of an earlier comparison; remove those runs, or choose another folder.`,
      );
    }
    await checkOutput(paths[0]);
  }
}

function fingerprintOf(copies: SideCopies, request: AgainstRequest): string {
  const { title, command, cwd, prepare, recording } = request;
  const facts = JSON.stringify([copies.fingerprint, title, command, cwd, prepare, recording]);
  return createHash('sha256').update(facts).digest('hex').slice(0, 16);
}

function packageWarnings({ changedLockFile }: SideCopies, request: AgainstRequest): string[] {
  const installs = /\b(ci|install|i|yarn)\b/.test(request.prepare ?? '');
  return changedLockFile === undefined || installs
    ? []
    : [
        `${changedLockFile} differs between the sides, but both ran with the packages that are installed now, so a change of dependencies is not measured; install each side's own in ${request.names.prepare}.`,
      ];
}

function explainSystemError(error: unknown): InputError | undefined {
  const cause = describeSystemError(error);
  if (cause === undefined) {
    return undefined;
  }
  const { path = 'a file', code } = error as NodeJS.ErrnoException;
  const advice =
    code === 'ENOSPC' || code === 'EDQUOT'
      ? 'free some space, or set TMPDIR (TEMP on Windows) to another folder'
      : 'check its path and permissions';
  return new InputError(`The comparison failed at ${path} (${cause}); ${advice}.`);
}
