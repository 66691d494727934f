/** The steps from the positions that ran to those of the original files. */
import { setImmediate } from 'node:timers/promises';
import type { FrameIndex, Profile } from '../model/profile';
import type { Progress } from '../model/progress';
import { Callees, type Module } from './inlining/callees';
import { TickPlacer } from './inlining/tick-placer';
import type { LoadedScript } from './load-script';
import { waitUnder } from './node-waits';
import { isDependency, isJavaScriptFile, locationOfUrl } from './paths/locations';
import { ProfileRewriter } from './profile-rewriter';
import { listFunctions, RanScript, type RanFunction, type RanPlace } from './ran-code';
import { withoutText, type ScriptLibrary } from './script-library';
import type { ScriptTable } from './script-table';
import { ShownFunctions } from './shown-functions';
import { ShownPlaces } from './shown-places';
import { Outlines } from './source-file';

export interface Resolution {
  profile: Profile;
  /** For each script of the profile that has samples. */
  loaded: Map<number, LoadedScript>;
  library: ScriptLibrary;
  scriptTable: ScriptTable;
}

const LONGEST_TURN_MS = 50;
const HUGE_TEXT = 2_000_000;

export async function resolveWithSources(job: Resolution, progress: Progress): Promise<Profile> {
  const { profile, library } = job;
  const outlines = (library.outlines ??= new Outlines());
  const scripts = new Map(
    [...job.loaded].map(([index, loaded]) => [
      index,
      new RanScript(loaded, outlines, isWorthParsing(loaded, job)),
    ]),
  );
  const functions = listFunctions(profile, scripts);
  const misfits = new Set<RanFunction>();
  await inTurns(functions, 'Reading sources', progress, (func) => {
    if (func.script?.locate(func) === false) {
      misfits.add(func);
    }
  });
  markChangedScripts(job, scripts, functions, misfits);

  const callees = new Callees(profile, functions, moduleFinder(job, scripts, outlines));
  const placer = new TickPlacer(callees, profile.run);
  const shownFunctions = new ShownFunctions(outlines);
  const shownPlaces = new ShownPlaces(
    shownFunctions,
    outlines,
    profile.knows.positions === 'every-frame',
  );
  const rewriter = new ProfileRewriter(profile, job.scriptTable, outlines);
  const framesOf = groupFrames(profile);
  const newFunctions = new Int32Array(functions.length);

  await inTurns(functions, 'Placing samples on lines', progress, (func, index) => {
    newFunctions[index] = rewriter.addFunction(shownFunctions.of(func));
    const places = framesOf[index].map((frame) => placeOf(frame, func, profile));
    const hasTicks = profile.knows.positions === 'line-totals' && !func.script?.isChanged;
    const chains = hasTicks ? placer.place(func, places) : places.map((place) => [place]);
    framesOf[index].forEach((frame, row) => {
      const shown = shownPlaces.ofChain(chains[row]);
      const wait = hasTicks ? waitUnder(places[row]) : undefined;
      rewriter.replaceFrame(frame, wait ? [...shown, wait] : shown);
    });
  });
  return rewriter.build(newFunctions);
}

/**
 * An imported V8 log has no ticks to place, and needs parsing only to name anonymous functions.
 * For a huge dependency, that would take longer than reading the log.
 */
function isWorthParsing({ file, map }: LoadedScript, { profile, library }: Resolution): boolean {
  const { positions } = profile.knows;
  const isLog = library.origin === 'imported' && ['function', 'every-frame'].includes(positions);
  const isHugeDependency = (file.text?.length ?? 0) > HUGE_TEXT && isDependency(file.location);
  return !isLog || !isHugeDependency || map !== undefined;
}

/** Lets other work run now and then, so that a request to cancel can arrive. */
async function inTurns<Item>(
  items: Item[],
  message: string,
  { onProgress, signal }: Progress,
  handle: (item: Item, index: number) => void,
): Promise<void> {
  let turnStart = performance.now();
  for (const [index, item] of items.entries()) {
    handle(item, index);
    if (performance.now() - turnStart > LONGEST_TURN_MS) {
      onProgress?.(message, index / items.length);
      await setImmediate();
      signal?.throwIfAborted();
      turnStart = performance.now();
    }
  }
}

/** One misplaced function condemns a text from the disk. A text kept by the run needs most to be. */
function markChangedScripts(
  { profile, library }: Resolution,
  scripts: Map<number, RanScript>,
  functions: RanFunction[],
  misfits: Set<RanFunction>,
): void {
  // In a live run, a script's own text may have arrived since the last look.
  library.warnings.forget('changed');
  const tallies = new Map<RanScript | undefined, { all: number; misfits: number }>();
  for (const func of misfits.size > 0 ? functions : []) {
    const tally = tallies.get(func.script) ?? { all: 0, misfits: 0 };
    tally.all += func.code?.kind === 'top level' ? 0 : 1;
    tally.misfits += misfits.has(func) ? 1 : 0;
    tallies.set(func.script, tally);
  }
  for (const [index, script] of scripts) {
    const recorded = profile.scripts[index];
    const tally = tallies.get(script);
    if (!tally || tally.misfits <= (recorded.text === undefined ? 0 : tally.all / 2)) {
      continue;
    }
    if (library.isDoubtful(recorded)) {
      const { file } = withoutText(recorded);
      script.loaded = { file: { ...file, isNamesake: true }, wasWrapped: false };
    } else {
      script.isChanged = true;
      library.warnings.add('changed', script.loaded.file.location || '(eval)');
    }
  }
  for (const func of functions) {
    if (func.script?.isChanged || func.script?.loaded.file.isNamesake) {
      func.code = undefined;
    }
  }
}

/** Finds an imported module among the scripts that ran, sampled or not, or else on disk. */
function moduleFinder(
  { profile, library }: Resolution,
  scripts: Map<number, RanScript>,
  outlines: Outlines,
): (location: string) => Module | undefined {
  const known = new Map<string, RanScript | undefined>(
    [...scripts.values()].map((script) => [script.loaded.file.location, script]),
  );
  const kept = profile.scripts.filter(({ text }) => text !== undefined);
  const unsampled = new Map(kept.map((script) => [locationOfUrl(script.url), script]));
  const load = (location: string): LoadedScript | undefined => {
    const script = unsampled.get(location);
    // In an imported profile, only TypeScript that ran as it is gets as far as an importer.
    const ranAsItIs = isJavaScriptFile(location) || library.origin === 'imported';
    if (script) {
      return library.load(script);
    }
    return ranAsItIs ? library.loadFromDisk(location) : undefined;
  };
  return (location) => {
    if (!known.has(location)) {
      const loaded = load(location);
      known.set(location, loaded && new RanScript(loaded, outlines));
    }
    const script = known.get(location);
    return script && !script.isChanged ? { ...script.loaded.file, script } : undefined;
  };
}

function groupFrames({ functions, frames }: Profile): FrameIndex[][] {
  const groups = functions.name.map((): FrameIndex[] => []);
  frames.function.forEach((func, frame) => groups[func].push(frame));
  return groups;
}

function placeOf(frame: FrameIndex, func: RanFunction, { frames }: Profile): RanPlace {
  const { line, column, lineGap } = frames;
  return { func, line: line[frame], column: column[frame], lineGap: lineGap[frame] };
}
