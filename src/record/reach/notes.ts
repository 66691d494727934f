/** What a program's processes tell the recorder about themselves: one line each, in one file. */
import { appendFileSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../attempt';

export enum NoteKind {
  /** Its subject is the id of a process that has loaded the first preload. */
  Reached = 'reached',
  /** The subject of these is a script's name. */
  OtherUser = 'other-user',
  LimitedPermissions = 'limited-permissions',
  /** A process's id, the number of its uncaught error, and that error's first line. */
  Uncaught = 'uncaught',
  /** The id and the number again, if a listener let the process go on. */
  Survived = 'survived',
  /** A process's id, and the microseconds of CPU time that it had taken at its end. */
  CpuTime = 'cpu-time',
}

export function notesFile(folder: string): string {
  return join(folder, 'reach-notes.txt');
}

/** Never throws. */
export class NoteWriter {
  private file: string | number;

  constructor(folder: string) {
    this.file = notesFile(folder);
  }

  /** An open file can still be written after the process has given up its privileges. */
  keepOpen(): void {
    const { file } = this;
    if (typeof file === 'string') {
      this.file = attempt(() => openSync(file, 'a')) ?? file;
    }
  }

  write(kind: NoteKind, subject: string | number): void {
    attempt(() => appendFileSync(this.file, `${kind} ${subject}\n`));
  }
}

/** The different subjects of the notes of one kind. */
export function readNotes(folder: string, kind: NoteKind): Set<string> {
  const lines = attempt(() => readFileSync(notesFile(folder), 'utf8').split('\n')) ?? [];
  const prefix = `${kind} `;
  return new Set(
    lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length)),
  );
}
