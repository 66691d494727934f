/**
 * The line between the debug adapter and the recorder. The recorder is a process of its own, so
 * that it can sit in the user's terminal, and can save the run after the editor has gone.
 */
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Attributes, Outcome, RecordingStarted } from '../protocol/debug';

export interface Job {
  attributes: Attributes;
  /** Where the runs are saved. */
  runsFolder: string;
  /** The recorder is in a terminal, which it shares with the program. */
  inTerminal: boolean;
}

export type Order = { kind: 'record'; job: Job } | { kind: 'stop' };

export type News =
  | { kind: 'started'; started: RecordingStarted }
  | { kind: 'output'; text: string; category: 'stdout' | 'stderr' | 'console' }
  | { kind: 'progress'; message: string; fraction?: number }
  | { kind: 'ended'; outcome: Outcome };

/** One JSON message a line. */
export class Channel<Incoming, Outgoing> {
  constructor(private readonly socket: Socket) {}

  listen(onMessage: (message: Incoming) => void, onClose: () => void): void {
    this.socket.on('close', onClose);
    createInterface(this.socket)
      // A broken socket also closes, and that is all that either side needs to know.
      .on('error', () => undefined)
      .on('line', (line) => {
        // The last line of a process that was killed can be cut short.
        if (!this.socket.readableEnded) {
          onMessage(JSON.parse(line) as Incoming);
        }
      });
    this.socket.on('error', () => undefined);
  }

  send(message: Outgoing): void {
    if (this.socket.writable) {
      this.socket.write(`${JSON.stringify(message)}\n`);
    }
  }

  close(): void {
    this.socket.end();
  }
}
