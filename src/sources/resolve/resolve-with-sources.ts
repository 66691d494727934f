/** The steps from the positions that ran to those of the original files. */
import { setImmediate } from 'node:timers/promises';
import type { FrameIndex, Profile, Track } from '../../model/profile';
import type { Progress } from '../../model/progress';
import { withInferredCalls, type FunctionText, type TextOf } from '../inference/infer-calls';
import { Callees, type Module } from '../inlining/callees';
import { TickPlacer } from '../inlining/tick-placer';
import type { TextWithMap } from '../texts/text-with-map';
import { hotStores } from './hot-stores';
import { waitUnder } from './node-waits';
import { isDependency, isJavaScriptFile, locationOfUrl } from '../paths/locations';
import { ProfileRewriter } from './profile-rewriter';
import { listFunctions, RanScript, type RanFunction, type RanPlace } from './ran-code';
import { withoutText, type TextCache } from '../texts/text-cache';
import type { ShownScripts } from './shown-scripts';
import { separateTracks } from './separate-tracks';
import { ShownFunctions, type ShownFunction } from './shown-functions';
import { ShownPlaces } from './shown-places';
import { Outlines } from '../texts/source-file';
import { hasCallersWithoutLines, traitsOf, type TrackTraits } from './track-traits';

export interface Resolution {
  profile: Profile;
  /** For each script of the profile that has samples. */
  loaded: Map<number, TextWithMap>;
  texts: TextCache;
  shownScripts: ShownScripts;
}

const LONGEST_TURN_MS = 50;
const HUGE_TEXT = 2_000_000;

export async function resolveWithSources(job: Resolution, progress: Progress): Promise<Profile> {
  const { texts } = job;
  const traitsIn = (track?: Track): TrackTraits => traitsOf(job.profile, track);
  const { profile, trackOfFrame } = separateTracks(job.profile, (track) =>
    JSON.stringify(traitsIn(track)),
  );
  const outlines = (texts.outlines ??= new Outlines());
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
  const placer = new TickPlacer(callees);
  const shownFunctions = new ShownFunctions(outlines);
  const shownPlaces = new ShownPlaces(shownFunctions, outlines);
  const rewriter = new ProfileRewriter(profile, job.shownScripts, outlines);
  const framesOf = groupFrames(profile, trackOfFrame);
  const newFunctions = new Int32Array(functions.length);

  await inTurns(functions, 'Placing samples on lines', progress, (func, index) => {
    newFunctions[index] = rewriter.addFunction(shownFunctions.of(func));
    for (const [track, frames] of framesOf[index]) {
      const traits = traitsIn(track);
      const places = frames.map((frame) => placeOf(frame, func, profile));
      const hasTicks = traits.rawTicks && !func.script?.isChanged;
      const chains = hasTicks ? placer.place(func, places, traits) : places.map((place) => [place]);
      frames.forEach((frame, row) => {
        const shown = shownPlaces.ofChain(chains[row], traits.positions === 'every-frame');
        const wait = hasTicks ? waitUnder(places[row]) : undefined;
        rewriter.replaceFrame(frame, wait ? [...shown, wait] : shown);
      });
    }
  });
  const resolved = rewriter.build(newFunctions);
  const textOfFunction: TextOf = (func) => textOf(rewriter.shownFunctions.at(func), outlines);
  // In a live run, a store may have cooled since the last look.
  texts.warnings.forget('stores');
  hotStores(resolved, textOfFunction).forEach((line) => texts.warnings.add('stores', line));
  return hasCallersWithoutLines(profile) ? withInferredCalls(resolved, textOfFunction) : resolved;
}

function textOf(func: ShownFunction | undefined, outlines: Outlines): FunctionText | undefined {
  const { file, code } = func ?? {};
  const outline = file && code && outlines.of(file);
  return outline && code && { text: file.text ?? '', outline, code };
}

/**
 * An imported V8 log has no ticks to place, and needs parsing only to name anonymous functions.
 * For a huge dependency, that would take longer than reading the log.
 */
function isWorthParsing({ file, map }: TextWithMap, { profile, texts }: Resolution): boolean {
  const isLog = texts.supply === 'imported' && !hasCallersWithoutLines(profile);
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

/**
 * Marks the scripts whose text is not the one that ran. A misfit is a sampled function that the
 * text does not have at the recorded position. One misfit is enough for a text read from the disk,
 * which may have been edited. A text that the run stored is rejected only if most functions are
 * misfits.
 */
function markChangedScripts(
  { profile, texts }: Resolution,
  scripts: Map<number, RanScript>,
  functions: RanFunction[],
  misfits: Set<RanFunction>,
): void {
  // In a live run, a script's own text may have arrived since the last look.
  texts.warnings.forget('changed');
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
    if (texts.isDoubtful(recorded)) {
      const { file } = withoutText(recorded);
      script.loaded = { file: { ...file, isNamesake: true }, wasWrapped: false };
    } else {
      script.isChanged = true;
      texts.warnings.add('changed', script.loaded.file.location || '(eval)');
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
  { profile, texts }: Resolution,
  scripts: Map<number, RanScript>,
  outlines: Outlines,
): (location: string) => Module | undefined {
  const known = new Map<string, RanScript | undefined>(
    [...scripts.values()].map((script) => [script.loaded.file.location, script]),
  );
  const kept = profile.scripts.filter(({ text }) => text !== undefined);
  const unsampled = new Map(kept.map((script) => [locationOfUrl(script.url), script]));
  const load = (location: string): TextWithMap | undefined => {
    const script = unsampled.get(location);
    // A TypeScript file's lines are of use only if it ran uncompiled. In an imported profile it
    // did: had the importing file been compiled, it would not fit its text and not be searched.
    const ranAsItIs = isJavaScriptFile(location) || texts.supply === 'imported';
    if (script) {
      return texts.load(script);
    }
    return ranAsItIs ? texts.loadFromDisk(location) : undefined;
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

/** Groups the frames by function, then by `trackOfFrame`: each kind of track is placed apart. */
function groupFrames(
  { functions, frames }: Profile,
  trackOfFrame: (frame: FrameIndex) => Track | undefined,
): Map<Track | undefined, FrameIndex[]>[] {
  const groups = functions.name.map(() => new Map<Track | undefined, FrameIndex[]>());
  frames.function.forEach((func, frame) => {
    const track = trackOfFrame(frame);
    const group = groups[func].get(track) ?? [];
    group.push(frame);
    groups[func].set(track, group);
  });
  return groups;
}

function placeOf(frame: FrameIndex, func: RanFunction, { frames }: Profile): RanPlace {
  const { line, column, lineGap } = frames;
  return { func, line: line[frame], column: column[frame], lineGap: lineGap[frame] };
}
