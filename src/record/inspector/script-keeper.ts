import type { Protocol } from 'devtools-protocol';
import type { ScriptEntry } from '../../formats/recording/journal';
import { hasScript } from '../../formats/v8/call-frame';
import type { Connection } from './connection';

/** V8 keeps this much of the text of scripts that are garbage, such as a finished `eval`. */
const COLLECTED_SCRIPT_BYTES = 10_000_000;

type ScriptFacts = Pick<ScriptEntry, 'scriptId' | 'url' | 'text' | 'sourceMapUrl'>;

/** Fetches the text of a thread's scripts as it ran, each when it is first sampled. */
export class ScriptKeeper {
  /** What only the debugger tells: a script's map, and the name in a `sourceURL` comment. */
  private readonly annotations = new Map<string, { url: string; sourceMapUrl?: string }>();
  private readonly fetched = new Set<string>();

  constructor(private readonly connection: Connection) {
    connection.on('Debugger.scriptParsed', ({ scriptId, url, sourceMapURL, hasSourceURL }) => {
      if (sourceMapURL || hasSourceURL) {
        this.annotations.set(scriptId, { url, sourceMapUrl: sourceMapURL || undefined });
      }
    });
  }

  enable(): void {
    this.connection.tell('Debugger.enable', { maxScriptsCacheSize: COLLECTED_SCRIPT_BYTES });
    // Sent without waiting, or a `debugger` statement in between would stop the program.
    this.connection.tell('Debugger.setSkipAllPauses', { skip: true });
  }

  /** The scripts of `profile` that no earlier call gave. */
  fetchNew(profile: Protocol.Profiler.Profile): Promise<ScriptFacts[]> {
    const scripts = [];
    for (const { callFrame } of profile.nodes) {
      if (hasScript(callFrame) && !this.fetched.has(callFrame.scriptId)) {
        this.fetched.add(callFrame.scriptId);
        scripts.push(this.fetch(callFrame));
      }
    }
    return Promise.all(scripts);
  }

  private async fetch({ scriptId, url }: Protocol.Runtime.CallFrame): Promise<ScriptFacts> {
    const source = await this.connection
      .post('Debugger.getScriptSource', { scriptId })
      .catch(() => undefined);
    const annotation = this.annotations.get(scriptId);
    this.annotations.delete(scriptId);
    return {
      scriptId,
      url: url || (annotation?.url ?? ''),
      text: source?.scriptSource || undefined,
      sourceMapUrl: annotation?.sourceMapUrl,
    };
  }
}
