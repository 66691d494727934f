import type { Protocol } from 'devtools-protocol';
import type { Connection } from '../connection';

export type ListedScript = Protocol.Debugger.ScriptParsedEvent;

export interface Glance {
  /** Every script that the thread still has, by id. */
  listed: Map<string, ListedScript>;
  /** Of those that were asked for. */
  texts: Map<string, string>;
}

/**
 * Only V8's debugger knows the text of a script as it ran. While it is on, `await`, `eval` and
 * WebAssembly are several times dearer and the heap has no limit. So it is turned on, asked and
 * turned off in one burst of messages, which the thread serves without running the program.
 *
 * Even that has a price. V8 walks the heap, forgets compiled `eval` code and optimised WebAssembly,
 * and gives up a shortcut for promises for good. Turning it off also wipes block coverage.
 */
export class Debugger {
  private listed = new Map<string, ListedScript>();
  private isAccompanying = false;

  constructor(private readonly connection: Connection) {
    connection.on('Debugger.scriptParsed', (script) => {
      // A map in a `data:` URL is in the text already, and can be very long.
      const sourceMapURL = script.sourceMapURL?.startsWith('data:') ? '' : script.sourceMapURL;
      this.listed.set(script.scriptId, { ...script, sourceMapURL });
    });
    connection.on('Debugger.paused', () => {
      if (this.isAccompanying) {
        connection.tell('Debugger.resume', {});
      }
    });
  }

  /**
   * For as long as the program has a debugger of its own in the thread. That one handles a pause
   * before Node begins to wait, and Node then waits for ever, if any session such as this one is
   * connected from another thread. So this one ends each pause.
   */
  async accompany(): Promise<void> {
    this.isAccompanying = true;
    await this.connection.post('Debugger.enable', { maxScriptsCacheSize: 0 });
  }

  /** It does not wait for the answer, which a thread that is handling a pause cannot give. */
  stopAccompanying(): void {
    if (this.isAccompanying) {
      this.isAccompanying = false;
      this.connection.tell('Debugger.disable');
    }
  }

  /** Sends all its messages before it returns, so the caller can add its own to the burst. */
  async glance(scriptIds: string[], options: { staysOn: boolean }): Promise<Glance> {
    const { connection, listed, isAccompanying } = this;
    const staysOn = options.staysOn || isAccompanying;
    const texts = new Map<string, string>();
    const answers: Promise<unknown>[] = [connection.post('Debugger.enable')];
    // Should the program run in between after all, a `debugger` statement must not stop it.
    connection.tell('Debugger.setSkipAllPauses', { skip: !isAccompanying });
    for (const scriptId of scriptIds) {
      const asking = connection.post('Debugger.getScriptSource', { scriptId }).then(
        ({ scriptSource }) => texts.set(scriptId, scriptSource),
        () => undefined, // The script was garbage.
      );
      answers.push(asking);
    }
    if (!staysOn) {
      answers.push(connection.post('Debugger.disable'));
    }
    await Promise.all(answers);
    this.listed = staysOn ? listed : new Map<string, ListedScript>();
    return { listed, texts };
  }
}
