/** Finds the `await` or `.then` of own code that is making a promise at this moment. */
import * as vm from 'node:vm';
import type { WaitSite } from '../../../formats/recording/waits/waits-journal';
import { ownerOfScript } from '../../../model/categories';

type Frames = NodeJS.CallSite[];
type Hook = (...args: never[]) => unknown;

export interface Site extends WaitSite {
  /** `catch` stands for `finally` too. */
  kind: 'await' | 'then' | 'catch';
  /** The same for all the sites of one function. */
  functionKey: string;
}

/** Enough for the longest way to own code: Node's list of hooks, `then`, `catch`, and the line. */
const FRAMES = 4;
const HOOK_LIST = 'node:internal/promise_hooks';

/**
 * It runs in a context of its own, which has its own `Error`. So it neither sees nor changes the
 * program's `stackTraceLimit` and `prepareStackTrace`, and no source map moves the positions.
 */
const CAPTURE = `(() => {
  const { captureStackTrace } = Object.assign(Error, {
    stackTraceLimit: ${FRAMES},
    prepareStackTrace: (_, frames) => frames,
  });
  return (hook) => {
    const holder = {};
    captureStackTrace(holder, hook);
    return holder.stack;
  };
})()`;

export class CallSites {
  private readonly framesUnder = createCapture();
  /** By URL: the sites by hash and position, or `null` for a script that is not own code. */
  private readonly scripts = new Map<string, Map<string, Site> | null>();

  /** `hook` is the running promise hook. Gives the same object for the same place. */
  under(hook: Hook): Site | undefined {
    const frames = this.framesUnder(hook);
    // While the program formats a stack of its own, V8 gives text in place of frames.
    if (!Array.isArray(frames)) {
      return undefined;
    }
    let depth = frames[0]?.getFileName() === HOOK_LIST ? 1 : 0;
    let kind: Site['kind'] = 'await';
    if (isBuiltin(frames[depth], 'then')) {
      kind = 'then';
      depth++;
      if (isBuiltin(frames[depth], 'catch') || isBuiltin(frames[depth], 'finally')) {
        kind = 'catch';
        depth++;
      }
    }
    // Any other builtin, such as `Promise.all`, has no file. Its caller has a wait of its own.
    const frame = frames.at(depth);
    return frame && !frame.isAsync() ? this.siteOf(frame, kind) : undefined;
  }

  private siteOf(frame: NodeJS.CallSite, kind: Site['kind']): Site | undefined {
    const url = frame.getScriptNameOrSourceURL();
    const sites = url ? this.sitesIn(url) : null;
    if (!url || !sites) {
      return undefined;
    }
    // One URL can run in several versions, as under a hot reload.
    const hash = frame.getScriptHash();
    const key = `${frame.getPosition()}${kind}${hash}`;
    let site = sites.get(key);
    if (!site) {
      site = describe(frame, { url, hash, kind });
      sites.set(key, site);
    }
    return site;
  }

  private sitesIn(url: string): Map<string, Site> | null {
    let sites = this.scripts.get(url);
    if (sites === undefined) {
      sites = ownerOfScript({ url }).category === 'own' ? new Map<string, Site>() : null;
      this.scripts.set(url, sites);
    }
    return sites;
  }
}

function createCapture(): (hook: Hook) => Frames | string {
  // An ordinary global object, where Node has one to give, is quicker to look into.
  const { constants } = vm as Partial<typeof vm>;
  const context = vm.createContext(constants?.DONT_CONTEXTIFY);
  const filename = 'node:heatline/heatline-waits-preload.js';
  return vm.runInContext(CAPTURE, context, { filename }) as (hook: Hook) => Frames | string;
}

function isBuiltin(frame: NodeJS.CallSite | undefined, name: string): boolean {
  return frame !== undefined && !frame.getFileName() && frame.getFunctionName() === name;
}

function describe(frame: NodeJS.CallSite, script: Pick<Site, 'url' | 'hash' | 'kind'>): Site {
  const functionLine = frame.getEnclosingLineNumber() ?? 0;
  const functionColumn = frame.getEnclosingColumnNumber() ?? 0;
  return {
    ...script,
    line: frame.getLineNumber() ?? 0,
    column: frame.getColumnNumber() ?? 0,
    functionName: frame.getFunctionName() ?? '',
    functionLine,
    functionColumn,
    functionKey: `${functionLine}:${functionColumn}:${script.url}`,
  };
}
