import { createHash } from 'node:crypto';
import { Column } from '../../../model/column';
import { LineGap, type Script, type ScriptIndex, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { SampleList } from '../../../model/sample-list';
import { compiledAwayWarning } from './wait-warnings';
import type { WaitSite } from './waits-journal';

const hashes = new WeakMap<Script, string[]>();

/**
 * Gives each wait its stack. A position means something only in the text that ran, so a site has
 * no line until a text with its hash is at hand: the file, or a script that the launcher has kept.
 */
export class WaitPlaces {
  private readonly sites: WaitSite[] = [];
  private readonly stackOfSite: StackIndex[] = [];
  private readonly unplaced = new Set<number>();
  private readonly siteOfRow = new Column(Int32Array);
  private readonly files = new Map<string, string>();

  constructor(
    private readonly builder: ProfileBuilder,
    private readonly samples: SampleList,
  ) {}

  addFile(text: string): void {
    this.files.set(hashOf(text), text);
  }

  addSite(site: WaitSite): void {
    const { functions, frames, stacks } = this.builder;
    const func = functions.add({ name: site.functionName || '(anonymous)' });
    this.stackOfSite.push(stacks.add(frames.add(func, { lineGap: LineGap.ChangedSource })));
    this.unplaced.add(this.sites.push(site) - 1);
  }

  addRow(site: number, time: number): number {
    if (!(site in this.sites)) {
      throw new RangeError('There is no such site.');
    }
    this.siteOfRow.push(site);
    return this.samples.add(this.stackOfSite[site], time);
  }

  /** Moves the waits whose script has become known to their lines. */
  placeOnScripts(): void {
    const before = this.unplaced.size;
    for (const number of this.unplaced) {
      const script = this.findScript(this.sites[number]);
      if (script !== undefined) {
        this.stackOfSite[number] = this.stackIn(script, this.sites[number]);
        this.unplaced.delete(number);
      }
    }
    for (let row = 0; this.unplaced.size < before && row < this.siteOfRow.length; row++) {
      this.samples.stack.set(row, this.stackOfSite[this.siteOfRow.get(row)]);
    }
  }

  private findScript({ url, hash }: WaitSite): ScriptIndex | undefined {
    const { scripts } = this.builder;
    // Launchers spell a file's URL in different ways, but all keep the end of its name.
    const ending = /[\w.-]*$/.exec(url)?.[0] ?? '';
    const matches = (script: Script): boolean =>
      script.url.endsWith(ending) && hashesOf(script).includes(hash);
    const sameUrl = scripts.findIndex((script) => script.url === url && matches(script));
    const text = this.files.get(hash);
    if (sameUrl < 0 && text !== undefined) {
      return this.builder.addScript({ url, text });
    }
    const known = sameUrl < 0 ? scripts.findIndex(matches) : sameUrl;
    return known < 0 ? undefined : known;
  }

  private stackIn(script: ScriptIndex, site: WaitSite): StackIndex {
    const { builder } = this;
    const { functionName: name, functionLine, functionColumn, line, column } = site;
    const warning = compiledAwayWarning(builder.scripts[script]);
    if (warning) {
      builder.warn(warning);
    }
    const func = builder.functions.add({
      name,
      script,
      line: functionLine,
      column: functionColumn,
    });
    return builder.stacks.add(builder.frames.add(func, { line, column }));
  }
}

/** The launcher may have put empty lines in front, for a `vm` script's line offset. */
function hashesOf(script: Script): string[] {
  const { text } = script;
  const found = hashes.get(script) ?? (text ? [text, text.replace(/^\n+/, '')].map(hashOf) : []);
  hashes.set(script, found);
  return found;
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
