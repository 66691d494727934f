import { ProgressEndEvent, ProgressStartEvent, ProgressUpdateEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';

/** Turns a recorder's progress into the start, update and end events of the protocol. */
export class ProgressReporter {
  private count = 0;
  private openId: string | undefined;

  constructor(private readonly send: (event: DebugProtocol.Event) => void) {}

  report(message: string, fraction?: number): void {
    if (this.openId === undefined) {
      this.openId = `heatline-${++this.count}`;
      this.send(new ProgressStartEvent(this.openId, 'Heatline', message));
      return;
    }
    const update: DebugProtocol.ProgressUpdateEvent = new ProgressUpdateEvent(this.openId, message);
    update.body.percentage = fraction === undefined ? undefined : Math.round(fraction * 100);
    this.send(update);
  }

  end(): void {
    if (this.openId !== undefined) {
      this.send(new ProgressEndEvent(this.openId));
      this.openId = undefined;
    }
  }
}
