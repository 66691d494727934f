import { builtinModules } from 'node:module';
import type { ScriptIndex } from '../../model/profile';
import type { ProfileBuilder } from '../../model/profile-builder';
import type { ScriptLookup } from './call-frame';

const OLD_NODE_INTERNAL = /^(internal\/|_(stream|http|tls)_|(bootstrap_node|node|_linklist)$)/;

/**
 * The scripts of one profile that another tool made, which knows them by URL alone.
 * `urls` are all that the profile has.
 */
export function importedScripts(builder: ProfileBuilder, urls: string[]): ScriptLookup {
  // Since Node 15 its scripts are named `node:fs`; a bare `fs.js` beside those is the program's.
  const mayBeOldNode = !urls.some((url) => url.startsWith('node:'));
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
          : builder.addScript({ url: mayBeOldNode ? withNodeScheme(url) : url });
      scripts.set(key, script);
    }
    return script;
  };
}

function withNodeScheme(url: string): string {
  const id = url.replace(/\.js$/, '');
  const isNodes = id !== url && (OLD_NODE_INTERNAL.test(id) || builtinModules.includes(id));
  return isNodes ? `node:${id}` : url;
}
