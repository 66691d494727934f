import type { Protocol } from 'devtools-protocol';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ScriptEntry } from '../../formats/recording/journal';
import { hasScript } from '../../formats/v8/call-frame';
import { originOfScript } from '../../model/categories';
import type { Connection } from './connection';
import type { OwnUrlTest } from './own-samples';

/** V8 keeps this much of the text of scripts that are garbage, such as a finished `eval`. */
const COLLECTED_SCRIPT_BYTES = 10_000_000;
/** Past these, in one chunk, the debugger's cost would show in the profile. */
const MOST_NEW_SCRIPTS = 1000;
const MOST_WASM_SHARE = 0.1;
/** Handing over a text stops the thread, and for a longer one that would show as a hot line. */
const LONG_SCRIPT = 50_000;

type Profile = Protocol.Profiler.Profile;
export type ScriptFacts = Omit<ScriptEntry, 'type' | 'thread'>;

/**
 * Fetches the text of a thread's scripts as it ran, which only V8's debugger can give.
 *
 * While the debugger is on, WebAssembly is not optimised and `eval` is not cached. Turning it on
 * walks the whole heap. So it is on from the start, is turned off when the program would suffer,
 * and comes back only for a new file of the program's own, and at the end.
 */
export class ScriptKeeper {
  private isDebugging = false;
  private isRetired = false;
  private newScripts = 0;
  /** What only the debugger tells: a script's map, and the name in a `sourceURL` comment. */
  private readonly annotations = new Map<string, { url: string; sourceMapUrl?: string }>();
  /** The hash of each long script. */
  private readonly hashes = new Map<string, string>();
  /** The URL of each script whose text is still to be fetched. */
  private readonly wanted = new Map<string, string>();
  private readonly known = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly isOwnUrl: OwnUrlTest,
  ) {
    connection.on('Debugger.scriptParsed', (script) => this.onScriptParsed(script));
  }

  async enable(): Promise<void> {
    if (this.isDebugging || this.isRetired) {
      return;
    }
    this.isDebugging = true;
    const enabled = this.connection.post('Debugger.enable', {
      maxScriptsCacheSize: COLLECTED_SCRIPT_BYTES,
    });
    // Sent without waiting, or a `debugger` statement in between would stop the program.
    this.connection.tell('Debugger.setSkipAllPauses', { skip: true });
    await enabled.catch(() => undefined);
    this.newScripts = 0;
  }

  /** The scripts that no earlier call gave. With `isLast`, none is left for later. */
  async fetchNew(profile: Profile, isLast: boolean): Promise<ScriptFacts[]> {
    for (const { callFrame } of profile.nodes) {
      if (hasScript(callFrame)) {
        this.want(callFrame.scriptId, callFrame.url);
      }
    }
    if ([...this.wanted.values()].some((url) => isLast || isProgramFile(url))) {
      await this.enable();
    }
    if (!this.isDebugging) {
      return [];
    }
    const scripts = [...this.wanted]
      .filter(([scriptId, url]) => isLast || !this.canWait(scriptId, url))
      .map(([scriptId, url]) => this.fetch(scriptId, url));
    if (this.newScripts > MOST_NEW_SCRIPTS || wasmShare(profile) > MOST_WASM_SHARE) {
      this.disable();
    }
    this.newScripts = 0;
    return Promise.all(scripts);
  }

  /** Turns the debugger off for good, which also resumes a thread that it has paused. */
  retire(): void {
    this.isRetired = true;
    this.disable();
  }

  private disable(): void {
    this.isDebugging = false;
    this.connection.tell('Debugger.disable');
  }

  private onScriptParsed(script: Protocol.Debugger.ScriptParsedEvent): void {
    const { scriptId, url, sourceMapURL, hasSourceURL, hash, length = 0 } = script;
    if (length > LONG_SCRIPT && !this.known.has(scriptId)) {
      this.hashes.set(scriptId, hash);
    }
    // A map in a `data:` URL is in the text already.
    const sourceMapUrl = sourceMapURL?.startsWith('data:') ? undefined : sourceMapURL || undefined;
    if ((sourceMapUrl || hasSourceURL) && !this.known.has(scriptId)) {
      this.annotations.set(scriptId, { url, sourceMapUrl });
    }
    // A function that is always inlined is never sampled, yet its text places its ticks.
    if (isProgramFile(url) && !this.isOwnUrl(url)) {
      this.want(scriptId, url);
    }
    if (url === '' || hasSourceURL) {
      this.newScripts++;
    }
  }

  private want(scriptId: string, url: string): void {
    if (!this.known.has(scriptId)) {
      this.known.add(scriptId);
      this.wanted.set(scriptId, url);
    }
  }

  /** A long script of Node's own, such as its TypeScript parser, is on no disk and never changes. */
  private canWait(scriptId: string, url: string): boolean {
    return url.startsWith('node:') && this.hashes.has(scriptId);
  }

  private async fetch(scriptId: string, url: string): Promise<ScriptFacts> {
    this.wanted.delete(scriptId);
    const annotation = this.annotations.get(scriptId);
    this.annotations.delete(scriptId);
    return {
      scriptId,
      url: url || (annotation?.url ?? ''),
      text: isWasm(url) ? undefined : await this.textOf(scriptId, url),
      sourceMapUrl: annotation?.sourceMapUrl,
    };
  }

  /** Asks at once or not at all, as the debugger may be turned off next. */
  private async textOf(scriptId: string, url: string): Promise<string | undefined> {
    const hash = this.hashes.get(scriptId);
    this.hashes.delete(scriptId);
    const onDisk = hash === undefined ? undefined : fileWithHash(url, hash);
    if (onDisk !== undefined) {
      return onDisk;
    }
    const asking = this.connection.post('Debugger.getScriptSource', { scriptId });
    return (await asking.catch(() => undefined))?.scriptSource;
  }
}

/** Such a file may have been compiled on its way in, so the disk cannot stand in for it. */
function isProgramFile(url: string): boolean {
  const isFile = url.startsWith('file:') || isAbsolute(url);
  return isFile && originOfScript({ url }).category === 'own';
}

/** The file's text, if it is the very text that V8 hashed. */
function fileWithHash(url: string, hash: string): string | undefined {
  try {
    const path = url.startsWith('file:') ? fileURLToPath(url) : url;
    const bytes = isAbsolute(path) && statSync(path).isFile() ? readFileSync(path) : undefined;
    const isSame = bytes && createHash('sha256').update(bytes).digest('hex') === hash;
    return isSame ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}

function isWasm(url: string): boolean {
  return url.startsWith('wasm:');
}

function wasmShare({ nodes, samples = [] }: Profile): number {
  const wasmNodes = nodes.filter(({ callFrame }) => isWasm(callFrame.url));
  return wasmNodes.reduce((hits, { hitCount = 0 }) => hits + hitCount, 0) / samples.length;
}
