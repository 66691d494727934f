import { NONE, type FunctionIndex } from '../../model/profile';
import { newItem, placeIn, type ComparedItem, type ComparedTable } from './compared-table';
import { followLine, type FileMatching, type MatchedScript } from './match-files';
import { pairByKey, type ComparedRun } from './sides';
import { placeIfUnsampled } from './unsampled-functions';

const IDENTIFIER = /^[\p{ID_Continue}$.#]+$/u;

/** One function of one run. */
interface Candidate {
  func: FunctionIndex;
  file: number;
  isOwn: boolean;
  /** With the names around it. */
  fullName: string;
  /** Whether the code itself gives it this name, which then holds in another file too. */
  isNamed: boolean;
  /** Its first line in the matched file's text, or `null` if that line was edited or removed. */
  line: number | null;
  column: number;
  /** Whether a diff vouches for `line`. */
  isPlaced: boolean;
  /** Whether the other side has samples in its file. */
  hasSharedFile: boolean;
  /** It has no name of its own, in a file without a text to tell which callback it is. */
  isNameless: boolean;
}

export interface MatchedFunctions extends ComparedTable {
  /** By run, then by function. */
  itemOf: Int32Array[];
}

export function matchFunctions(runs: ComparedRun[], { versions }: FileMatching): MatchedFunctions {
  const items: ComparedItem[] = [];
  const known = new Map<Candidate, number>();
  const itemOf = runs.map((run, runIndex) => {
    const { index } = run.views;
    const candidates = candidatesOf(run, versions[runIndex]);
    const partners = pairFunctions(candidates, [...known.keys()]);
    const itemOfFunction = new Int32Array(candidates.length);
    for (const candidate of candidates) {
      const ref = index.functionRef(candidate.func);
      const first = partners.get(candidate) ?? candidate;
      const item = known.get(first) ?? items.push(newItem(ref)) - 1;
      known.set(first, item);
      const file = ref.script === null ? undefined : versions[runIndex][ref.script].file;
      items[item].places[run.side] ??= placeIn(run.side, file, ref.file, ref.line);
      items[item].file ??= file;
      itemOfFunction[candidate.func] = item;
    }
    return itemOfFunction;
  });
  items.forEach((item) => placeIfUnsampled(item, runs, versions));
  const groupings = runs.map(({ views }, run) => ({
    size: items.length,
    ofStack: views.index.groupStacks((func) => itemOf[run][func]),
  }));
  return { items, groupings, itemOf };
}

function candidatesOf({ views: { index } }: ComparedRun, versions: MatchedScript[]): Candidate[] {
  const { length, name, scope, script, line, column } = index.profile.functions;
  const inSourceOrder = Array.from({ length }, (_, func) => func).sort(
    (a, b) => line[a] - line[b] || column[a] - column[b],
  );
  return inSourceOrder.map((func) => {
    const version = script[func] === NONE ? undefined : versions[script[func]];
    const diff = version?.diff ?? 'unknown';
    const followed = followLine(diff, line[func]);
    const isTopLevel = index.nameOf(func) === '(top level)';
    const isUnchanged = followed !== null && !followed.changed;
    const isNamed = IDENTIFIER.test(name[func]);
    return {
      func,
      file: version?.file.id ?? NONE,
      isOwn: index.functionOwner(func).category === 'own',
      // Enclosing names come from the text, so a side that has none could never agree with them.
      fullName: diff === 'unknown' ? name[func] : `${scope[func]} > ${name[func]}`,
      isNamed,
      line: isUnchanged && !isTopLevel ? followed.line : null,
      column: column[func],
      isPlaced: diff !== 'unknown' && isUnchanged && !isTopLevel,
      hasSharedFile: version?.file.sides.size === 2,
      isNameless: version !== undefined && diff === 'unknown' && !isNamed && !isTopLevel,
    };
  });
}

/** From the surest evidence to the weakest. */
function pairFunctions(fresh: Candidate[], known: Candidate[]): Map<Candidate, Candidate> {
  const left = new Set(fresh);
  const right = new Set(known);
  const pairBy = (keyOf: (func: Candidate) => string | null): [Candidate, Candidate][] =>
    pairByKey(left, right, keyOf);
  const pairs = [
    ...pairBy(({ file, line, column, fullName }) => [file, line, column, fullName].join()),
    ...pairBy(({ file, line, fullName }) => [file, line, fullName].join()),
    // The same code under another name: what encloses it was renamed.
    ...pairBy(({ file, line, column, isPlaced }) =>
      isPlaced ? [file, line, column].join() : null,
    ),
  ];
  // A function whose line is still there was merely not sampled, and is not some namesake.
  for (const func of left) {
    if (func.isPlaced) {
      left.delete(func);
    }
  }
  return new Map([
    ...pairs,
    ...pairBy(({ file, fullName }) => [file, fullName].join()),
    // A callback is named after its text, which an imported profile has only until the file is edited.
    ...pairBy(({ file, column, isNameless }) => (isNameless ? [file, column].join() : null)),
    // Moved to another file. Between two files that are each on one side, it is a mere namesake.
    ...pairBy(({ isOwn, isNamed, fullName }) => (isOwn && isNamed ? fullName : null)).filter(
      (pair) => pair.some(({ hasSharedFile }) => hasSharedFile),
    ),
  ]);
}
