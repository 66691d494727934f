/** Samples measure elapsed time. What a program took of the processors, each process tells at its end. */
import type { Profile } from '../../model/profile';
import { attempt } from '../attempt';
import { beforeProcessEnds } from '../process-end';
import { NoteKind, readNotes, type NoteWriter } from './notes';

/** Gives the call that starts the count, which leaves out the start of Node and Heatline as samples do. */
export function noteCpuTime(notes: NoteWriter): () => void {
  // Taken now, as a test may put a fake in its place.
  const cpuUsage = process.cpuUsage.bind(process);
  let atStart: NodeJS.CpuUsage | undefined;
  beforeProcessEnds(() =>
    attempt(() => {
      const { user, system } = cpuUsage(atStart);
      notes.write(NoteKind.CpuTime, `${process.pid} ${user + system}`);
    }),
  );
  return () => void (atStart = cpuUsage());
}

/** `undefined` if a process was killed or still runs. Call it before the folder is removed. */
export function readCpuMs(folder: string, { threads }: Profile): number | undefined {
  const times = new Map<number, number>();
  for (const note of readNotes(folder, NoteKind.CpuTime)) {
    const [pid, microseconds] = note.split(' ').map(Number);
    // A second note has the saving of the samples in it.
    times.set(pid, times.get(pid) ?? microseconds / 1000);
  }
  const reached = [...readNotes(folder, NoteKind.Reached)].map(Number);
  const pids = [...reached, ...threads.flatMap(({ pid }) => pid ?? [])];
  const total = [...times.values()].reduce((sum, ms) => sum + ms, 0);
  return total > 0 && pids.every((pid) => times.has(pid)) ? total : undefined;
}
