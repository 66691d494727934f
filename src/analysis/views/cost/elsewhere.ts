/** All of a run that is under none of the user's lines, in parts that do not overlap. */
import { MODULE_LOADER } from '../../../model/categories';
import { NONE, type ScriptIndex, type StackIndex } from '../../../model/profile';
import { costGaps, gapFigures } from '../lines/line-gaps';
import type { ProfileIndex } from '../../indexes/profile-index';
import { perProfile, type Slice } from '../../slice/slice';
import { addTo, hottestFirst, type Amount } from '../../slice/sums';
import type { ElsewhereRow } from '../../view-types';

type Part = Pick<ElsewhereRow, 'kind' | 'name' | 'place' | 'note'>;

const LOADING: Part = {
  kind: 'loading',
  name: 'loading modules',
  place: null,
  note: 'This part of loading cannot be tied to an import: finding, reading and compiling ES modules, and running those that no static import of yours brought in.',
};
const RECORDING: Part = {
  kind: 'other',
  name: 'recording this run',
  place: null,
  note: 'V8 was writing its log for Heatline. A plain run does not spend this time.',
};
const KINDS: Record<'gc' | 'node' | 'other', Part> = {
  gc: {
    kind: 'gc',
    name: 'garbage collection',
    place: null,
    note: 'V8 records no stack while it collects garbage.',
  },
  node: { kind: 'node', name: 'Node', place: null, note: null },
  other: {
    kind: 'other',
    name: 'V8 and other native work',
    place: null,
    note: 'No known script was on the stack.',
  },
};

export function elsewhereRows(slice: Slice): ElsewhereRow[] {
  const rows = [...functionRows(slice), ...versionRows(slice), ...unchargedRows(slice)];
  return rows.sort(hottestFirst);
}

function functionRows(slice: Slice): ElsewhereRow[] {
  return [...costGaps(slice)].flatMap(([func, gaps]) => {
    const { name, script, file, line } = slice.index.factsOf(func);
    if (script === null || !slice.showsScript(script)) {
      return [];
    }
    return gapFigures(slice, gaps).map(({ samples, value, share, ...gap }): ElsewhereRow => {
      const place = { script, file, line };
      const label = `${name}: ${gap.name}`;
      return { kind: 'function', name: label, place, note: gap.advice, samples, value, share };
    });
  });
}

function versionRows(slice: Slice): ElsewhereRow[] {
  const { index } = slice;
  const { cost } = slice.allFunctions();
  const hidden = new Map<ScriptIndex, Amount>();
  slice.profile.functions.script.forEach((script, func) => {
    if (
      cost.has(func) &&
      index.functionOwner(func).category === 'own' &&
      !slice.showsScript(script)
    ) {
      addTo(hidden, script, cost.amount(func));
    }
  });
  return [...hidden].map(([script, amount]) => ({
    kind: 'version',
    name: `version ${index.versions().get(script)?.version.number} of ${index.baseNameOf(script)}`,
    place: index.place(script, 0),
    note: 'The file changed during the run, and one version is shown at a time.',
    ...slice.figure(amount),
  }));
}

function unchargedRows(slice: Slice): ElsewhereRow[] {
  const { index, stacks } = slice;
  const parts = partsOfStacks(slice);
  const amounts = new Map<Part, Amount>();
  index.charges().forEach((payer, stack) => {
    if (payer === NONE && stacks.has(stack)) {
      addTo(amounts, parts[stack], stacks.amount(stack));
    }
  });
  return [...amounts].map(([part, amount]) => ({ ...part, ...slice.figure(amount) }));
}

/** The part that each stack without a payer belongs to. Equal parts are the same object. */
export const partsOfStacks = perProfile(({ index }): Part[] => new PartFinder(index).findAll());

class PartFinder {
  private readonly byName = new Map<string, Part>();
  private readonly entries: Set<string | undefined>;

  constructor(private readonly index: ProfileIndex) {
    this.entries = new Set(index.profile.threads.map(({ entry }) => entry));
  }

  findAll(): Part[] {
    const { length, parent } = this.index.profile.stacks;
    const charges = this.index.charges();
    const parts = new Array<Part>(length);
    for (let stack = 0; stack < length; stack++) {
      const caller = parent[stack];
      if (charges[stack] !== NONE) {
        continue;
      }
      const isUnderOwnCode = caller !== NONE && charges[caller] !== NONE;
      parts[stack] = isUnderOwnCode
        ? this.unknownCallee(caller)
        : this.partOf(stack, parts[caller]);
    }
    return parts;
  }

  /**
   * Time in Node or V8 goes to the innermost package that called it: `express → fs` is express's.
   */
  private partOf(stack: StackIndex, ofCaller: Part | undefined): Part {
    const func = this.index.functionOf(stack);
    const { name, file, category, package: packageName } = this.index.factsOf(func);
    if (category === 'gc') {
      return KINDS.gc;
    }
    if (name === '(profiler)') {
      return RECORDING;
    }
    if (packageName !== null) {
      const isLoaded = ofCaller === LOADING && this.isImported(stack, name, file);
      return isLoaded
        ? LOADING
        : this.shared({ kind: 'package', name: packageName, place: null, note: null });
    }
    if (ofCaller?.kind === 'package' || ofCaller === LOADING) {
      return ofCaller;
    }
    if (MODULE_LOADER.test(file ?? '')) {
      return LOADING;
    }
    return category === 'node' ? KINDS.node : (ofCaller ?? KINDS.other);
  }

  /**
   * Whether a package's frame under Node's loader is a module being imported. The loader also runs
   * the main module of a tool such as ESLint, and that is the tool's work, not loading.
   */
  private isImported(stack: StackIndex, name: string, file: string | null): boolean {
    if (this.entries.has(undefined)) {
      return false;
    }
    const caller = this.index.functionOf(this.index.profile.stacks.parent[stack]);
    const isUnderImported = this.index.functionOwner(caller).package !== null;
    return isUnderImported || (name === '(top level)' && !this.entries.has(file ?? ''));
  }

  private unknownCallee(caller: StackIndex): Part {
    const place = this.index.placeOfFrame(this.index.profile.stacks.frame[caller]);
    const where = `${this.index.baseNameOf(place.script ?? NONE)}:${place.line ?? '?'}`;
    return this.shared({
      kind: 'other',
      name: `functions called from ${where}`,
      place,
      note: 'That line calls several functions, and V8 did not record which of them was running.',
    });
  }

  private shared(part: Part): Part {
    const known = this.byName.get(part.name) ?? part;
    this.byName.set(part.name, known);
    return known;
  }
}
