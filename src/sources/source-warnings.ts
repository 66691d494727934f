import { allTracks } from '../model/measurements';
import { listOfNames } from '../model/list-of-names';
import { LineGap, NONE, type FrameIndex, type Profile, type ScriptIndex } from '../model/profile';
import { isWebpackUrl } from './maps/read-source-map';
import type { MapProblem } from './maps/source-map';
import { baseNameOf, isDependency } from './paths/locations';
import { GENERATED_MARK } from './resolve/shown-scripts';
import type { SourceFile } from './texts/source-file';
import { LARGEST_PARSE } from './syntax/function-bodies';

export type Problem =
  MapProblem | 'changed' | 'minified' | 'unparsed' | 'added' | 'ambiguous' | 'stores';

const SENTENCES: Record<Problem, (files: string) => string> = {
  missing: (files) =>
    `The source map of ${files} was not found, so heat is shown in the generated code.`,
  damaged: (files) =>
    `The source map of ${files} is damaged, so heat is shown in the generated code; build again.`,
  cyclic: (files) =>
    `The source map of ${files} leads back to itself, so heat is shown in the generated code.`,
  stale: (files) =>
    `The source map no longer fits ${files}, so heat is shown in the generated code; build again.`,
  changed: (files) =>
    `The text of ${files} is not what ran (it was edited since, or compiled in memory), so heat is shown by function only; record with Heatline to keep the code that ran.`,
  minified: (files) =>
    `Code in ${files} ran minified, with many lines joined into one, so its heat is shown by function only and inlined calls count towards their callers; use the precise collector or an unminified build to get lines.`,
  unparsed: (files) =>
    `Code in ${files} is too large to parse, with over ${LARGEST_PARSE / 1e6} MB in one scope, so its functions keep the names that they ran under and its long lines are shown by function only; profile the code before it is bundled.`,
  added: (files) =>
    `Code that a compiler added to ${files} is hot, such as the getters for imports under tsx or vitest; a bundled build may run without it.`,
  stores: (lines) =>
    `Many new objects are stored on ${lines}, and V8 can charge that work to another line of the function or of its caller, often the head of a loop, so those lines' figures may be wrong; the precise collector tells it apart.`,
  ambiguous: (files) =>
    `Several files in the workspace match ${files}; choose one in the editor, or give --source-root RECORDED=LOCAL.`,
};

/** Nearly every run passes through some minified dependency, which is not worth a warning. */
const NOTABLE_SHARE = 0.05;

/** One sentence for each kind of problem, however many files have it. */
export class SourceWarnings {
  private readonly files = new Map<Problem, Set<string>>();

  constructor(private readonly unparsedFiles: () => SourceFile[] = () => []) {}

  add(problem: Problem, location: string): void {
    this.files.set(problem, (this.files.get(problem) ?? new Set<string>()).add(location));
  }

  forget(problem: Problem): void {
    this.files.delete(problem);
  }

  /** The warnings for the problems added so far, and for those found in the resolved profile. */
  sentencesFor(resolved: Profile): string[] {
    const ambiguous = resolved.scripts.filter(({ candidates }) => candidates !== undefined);
    // Of two entries for one problem, the later counts.
    const problems = new Map<Problem, Iterable<string>>([
      ...this.files,
      ['changed', this.changedFiles(resolved)],
      ['minified', minifiedFiles(resolved)],
      ['unparsed', this.unparsedFiles().map(({ location }) => location)],
      ['added', this.filesWithAddedCode(resolved)],
      ['ambiguous', ambiguous.map(({ file, url }) => file ?? url)],
    ]);
    return [...problems]
      .map(([problem, files]) => ({ problem, names: [...new Set([...files].map(baseNameOf))] }))
      .filter(({ names }) => names.length > 0)
      .map(({ problem, names }) => SENTENCES[problem](listOfNames(names)));
  }

  /** The user can do nothing about a dependency, so it is named only if it is hot. */
  private changedFiles(resolved: Profile): string[] {
    const changed = [...(this.files.get('changed') ?? [])];
    const hot = changed.some(isDependency)
      ? notableFiles(resolved, (_, script) => script !== NONE).map(baseNameOf)
      : [];
    return changed.filter((file) => !isDependency(file) || hot.includes(baseNameOf(file)));
  }

  /**
   * The files in which code that a compiler added is hot. A file with a faulty map is left out: all
   * of it counts as generated, so the added part cannot be told from the rest.
   */
  private filesWithAddedCode(resolved: Profile): string[] {
    const faulty = new Set([...this.files.values()].flatMap((locations) => [...locations]));
    const locationOf = (file: string): string => file.slice(0, -GENERATED_MARK.length);
    const isAdded = resolved.scripts.map(
      ({ file = '' }) =>
        file.endsWith(GENERATED_MARK) && !isWebpackUrl(file) && !faulty.has(locationOf(file)),
    );
    const files = isAdded.includes(true)
      ? notableFiles(resolved, (_, script) => isAdded[script])
      : [];
    return files.map(locationOf);
  }
}

function minifiedFiles(resolved: Profile): string[] {
  const { lineGap } = resolved.frames;
  const minified: number = LineGap.MinifiedCode;
  return lineGap.includes(minified)
    ? notableFiles(resolved, (frame) => lineGap[frame] === minified)
    : [];
}

/** The files whose `affected` samples are a notable share of the run, the hottest first. */
function notableFiles(
  { frames, stacks, functions, scripts, measurements }: Profile,
  affected: (frame: FrameIndex, script: ScriptIndex) => boolean,
): string[] {
  const counts = new Float64Array(scripts.length);
  let total = 0;
  for (const { samples } of allTracks({ measurements })) {
    for (let row = 0; row < samples.length; row++) {
      const frame = stacks.frame[samples.stack[row]];
      const script = functions.script[frames.function[frame]];
      const count = samples.count?.[row] ?? 1;
      total += script === NONE ? 0 : count;
      if (affected(frame, script)) {
        counts[script] += count;
      }
    }
  }
  return scripts
    .map(({ file, url }, index) => ({ name: file ?? url, count: counts[index] }))
    .filter(({ count }) => count > 0 && count >= NOTABLE_SHARE * total)
    .sort((a, b) => b.count - a.count)
    .map(({ name }) => name);
}
