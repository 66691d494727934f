import { builtinModules } from 'node:module';
import { ownerOfScript } from '../../model/categories';
import type { Script, ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { ScriptLookup } from './call-frame';

const OLD_NODE_INTERNAL = /^(internal\/|_(stream|http|tls)_|(bootstrap_node|node|_linklist)$)/;

export interface ImportedScripts {
  /** Every script URL in the profile. */
  urls: string[];
  /** Names the process, or else the file, that the profile is of. */
  source: string;
  /** The texts that ran, by URL, where they are known. */
  texts?: Map<string, string>;
}

/** The scripts of one profile that another tool made, which knows them by URL alone. */
export function importedScripts(
  builder: ProfileBuilder,
  { urls, source, texts }: ImportedScripts,
): ScriptLookup {
  // Node 15 and later name their own scripts `node:fs`. Beside those, a bare `fs.js` is the
  // program's.
  const mayBeOldNode = !urls.some((url) => url.startsWith('node:'));
  const add = (script: Script): ScriptIndex => {
    // The user may have edited a file between two profiles, so each profile gets its own script for
    // it. Then only the profile that no longer fits the file loses its lines.
    const isOwn = ownerOfScript(script).category === 'own';
    return builder.addScript(script, isOwn ? source : undefined);
  };
  const byUrl = new Map<string, ScriptIndex>();
  const byId = new Map<string, ScriptIndex>();
  return (scriptId, url) => {
    const scripts = url === '' ? byId : byUrl;
    const key = url || scriptId;
    let script = scripts.get(key);
    if (script === undefined) {
      script =
        url === ''
          ? builder.addDistinctScript({ url })
          : add({ url: mayBeOldNode ? withNodeScheme(url) : url, text: texts?.get(url) });
      scripts.set(key, script);
    }
    return script;
  };
}

/** Before Node 15 its own scripts had bare names, such as `fs.js`. */
export function withNodeScheme(url: string): string {
  const id = url.replace(/\.js$/, '');
  const isNodes = id !== url && (OLD_NODE_INTERNAL.test(id) || builtinModules.includes(id));
  return isNodes ? `node:${id}` : url;
}
