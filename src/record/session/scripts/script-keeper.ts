import type { Protocol } from 'devtools-protocol';
import type { ScriptEntry } from '../../../formats/recording/journal';
import { hasScript } from '../../../formats/v8/call-frame';
import { withLineOffset } from '../../../model/line-offset';
import { readSourceFile } from '../../../sources/paths/disk';
import { isAbsolutePath, isDependency, locationOfUrl } from '../../../sources/paths/locations';
import type { Debugger, Glance, ListedScript } from './debugger';
import { fileWithHash, fitsFunctions, isUnchangedSince, showsLoaderHooks } from './disk-text';
import type { HeatlineUrlTest } from '../heatline-samples';

/** `eval` code with this share of a chunk's samples is worth a glance before the end. */
const HOT_EVAL_SHARE = 0.1;
const FEWEST_HOT_SAMPLES = 10;

type Profile = Protocol.Profiler.Profile;
export type ScriptFacts = Omit<ScriptEntry, 'type' | 'thread'>;

/** A script whose text the debugger has yet to give or to confirm. */
interface OpenScript {
  url: string;
  /** Absent for `eval` code and Node's own scripts. */
  path?: string;
  /** The file is not what ran, or may not be. */
  isUnlikeFile: boolean;
  /** Heat in it cannot be shown until the debugger has given its text. */
  isUrgent: boolean;
}

/**
 * Finds the text of a thread's scripts as it ran, with as few glances of the debugger as will do.
 *
 * A file stands for its script if it is older than the process, nothing hooks into the loader, and
 * the sampled functions lie where the file has them. Most programs thus meet the debugger only at
 * their end, which confirms or corrects each such file by its hash.
 */
export class ScriptKeeper {
  hasGlanced = false;
  private readonly seen = new Set<string>();
  private readonly open = new Map<string, OpenScript>();
  /** What is known and has not been taken, by id. */
  private readonly news = new Map<string, ScriptFacts>();
  private hasLoaderHooks = false;

  constructor(
    private readonly v8Debugger: Debugger,
    private readonly isHeatlineUrl: HeatlineUrlTest,
    /** When the process started, in milliseconds since 1970. */
    private readonly startedAt: number,
  ) {}

  get hasOpenScripts(): boolean {
    return this.open.size > 0;
  }

  get hasUrgentScripts(): boolean {
    return [...this.open.values()].some(({ isUrgent }) => isUrgent);
  }

  /** Takes note of the scripts in a chunk. */
  note(profile: Profile): void {
    const functionsOfNewScript = new Map<string, Protocol.Runtime.CallFrame[]>();
    for (const { callFrame } of profile.nodes) {
      if (!this.seen.has(callFrame.scriptId) && hasScript(callFrame)) {
        const functions = functionsOfNewScript.get(callFrame.scriptId) ?? [];
        functions.push(callFrame);
        functionsOfNewScript.set(callFrame.scriptId, functions);
      }
    }
    if (functionsOfNewScript.size > 0) {
      this.hasLoaderHooks ||= showsLoaderHooks(profile);
    }
    functionsOfNewScript.forEach((functions, scriptId) => this.addSampled(scriptId, functions));
    this.noteHotEvals(profile);
  }

  /**
   * Settles the open scripts, but for files that turn out to differ from what ran: those take a
   * second glance. Asking for every file at once would stop the thread for too long.
   */
  async glance(options: { staysOn: boolean }): Promise<void> {
    this.hasGlanced = true;
    const asked = [...this.open].filter(([, { path, isUnlikeFile }]) => !path || isUnlikeFile);
    const ids = asked.map(([scriptId]) => scriptId);
    const glance = await this.v8Debugger.glance(ids, options);
    glance.listed.forEach((script) => this.addUnsampled(script));
    this.open.forEach((script, scriptId) => this.settle(scriptId, script, glance));
  }

  /** Glances until every script is settled. That is slow, so call it once sampling is over. */
  async settleAll(): Promise<void> {
    while (this.hasOpenScripts) {
      await this.glance({ staysOn: false });
    }
  }

  /** The facts that no earlier call gave. A later one about the same script replaces an earlier. */
  takeNews(): ScriptFacts[] {
    const news = [...this.news.values()];
    this.news.clear();
    return news;
  }

  private addSampled(scriptId: string, functions: Protocol.Runtime.CallFrame[]): void {
    const [{ url }] = functions;
    this.seen.add(scriptId);
    if (url.startsWith('wasm:')) {
      return;
    }
    const path = pathOf(url);
    if (path === undefined) {
      this.open.set(scriptId, { url, isUnlikeFile: false, isUrgent: isVirtualModule(url) });
      return;
    }
    // A loader hook such as tsx compiles the user's files, and as a rule not those in node_modules.
    const mayBeCompiled = this.hasLoaderHooks && !isDependency(path);
    const isOld = isUnchangedSince(path, this.startedAt);
    const onDisk = isOld && !mayBeCompiled ? readSourceFile(path) : undefined;
    const fits = onDisk !== undefined && fitsFunctions(onDisk, functions);
    this.open.set(scriptId, { url, path, isUnlikeFile: !fits, isUrgent: !fits });
    if (onDisk !== undefined && isDependency(path)) {
      return; // Until a glance, readers take it from the disk, where it will not be edited.
    }
    // An empty text tells readers that the file is not what ran. If the process is killed before a
    // glance gives the real text, no heat is then painted on the wrong lines.
    this.news.set(scriptId, { scriptId, url, text: fits ? onDisk : '' });
  }

  /** A function that is always inlined is never sampled, yet its text places its ticks. */
  private addUnsampled({ scriptId, url }: ListedScript): void {
    const path = pathOf(url);
    if (path && !isDependency(path) && !this.seen.has(scriptId) && !this.isHeatlineUrl(url)) {
      this.seen.add(scriptId);
      this.open.set(scriptId, { url, path, isUnlikeFile: false, isUrgent: false });
    }
  }

  /**
   * Many small evals count together only once. They may be a bundle's modules, or an endless
   * stream that no number of glances would catch up with.
   */
  private noteHotEvals({ nodes, samples = [] }: Profile): void {
    const hitsOfEval = new Map<OpenScript, number>();
    for (const { callFrame, hitCount = 0 } of nodes) {
      const script = callFrame.url === '' ? this.open.get(callFrame.scriptId) : undefined;
      if (script) {
        hitsOfEval.set(script, (hitsOfEval.get(script) ?? 0) + hitCount);
      }
    }
    const hot = Math.max(FEWEST_HOT_SAMPLES, HOT_EVAL_SHARE * samples.length);
    const together = [...hitsOfEval.values()].reduce((sum, hits) => sum + hits, 0);
    for (const [script, hits] of hitsOfEval) {
      script.isUrgent ||= (this.hasGlanced ? hits : together) >= hot;
    }
  }

  private settle(scriptId: string, script: OpenScript, { listed, texts }: Glance): void {
    const facts = listed.get(scriptId);
    if (!facts) {
      this.open.delete(scriptId); // V8 has collected the script, so the debugger has no text.
      return;
    }
    const text = texts.get(scriptId) ?? (script.path && fileWithHash(script.path, facts.hash));
    if (text === undefined && !script.isUnlikeFile) {
      script.isUnlikeFile = true;
      script.isUrgent = script.path !== undefined && !isDependency(script.path);
      return;
    }
    this.open.delete(scriptId);
    // Only the debugger tells the name in a `sourceURL` comment.
    const url = script.url || facts.url;
    const sourceMapUrl = facts.sourceMapURL || undefined;
    const placed = text && withLineOffset(text, facts.startLine);
    this.news.set(scriptId, { scriptId, url, text: placed, sourceMapUrl });
  }
}

function pathOf(url: string): string | undefined {
  const location = locationOfUrl(url);
  return isAbsolutePath(location) ? location : undefined;
}

/** A URL such as `webpack://app/main.js` may be the user's code, and only the debugger has its text. */
function isVirtualModule(url: string): boolean {
  return url.includes('://');
}
