import { NONE, type FunctionIndex } from '../../../model/profile';
import { perProfile, perSamples, type Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import { hasEntryPoints } from '../runtime/entry-points';
import { forEachSample } from '../../slice/sample-spans';
import {
  evidenceOf,
  exhibitsOf,
  findSubjects,
  functionsWhere,
  NOTABLE_SHARE,
  rankBy,
  type Exhibit,
} from './evidence';

const PREFIX = 'RegExp: ';
const LONGEST_PATTERN = 80;
const MOST_PATTERNS = 2;

const isPattern = perProfile(({ index }) =>
  functionsWhere(index, ({ name, script }) => script === null && name.startsWith(PREFIX)),
);

/** The inspector gives a running pattern a frame. */
const subjects = perProfile((slice) => {
  const patterns = isPattern(slice);
  return findSubjects(slice.index, (func) => (patterns[func] ? func : NONE));
});

/** V8's log gives it as the sample's entry point. */
const enteredPatterns = perSamples((slice): Exhibit[] => {
  const patterns = isPattern(slice);
  const exhibits: Exhibit[] = [];
  for (const span of hasEntryPoints(slice.measured.measurement) ? slice.spans : []) {
    const { stack, entryPoint } = span.samples;
    forEachSample(span, slice.measured, (row, samples, value) => {
      const subject = entryPoint?.[row] ?? NONE;
      if (subject !== NONE && patterns[subject]) {
        exhibits.push({ stack: stack[row], subject, samples, value });
      }
    });
  }
  return exhibits;
});

export function findRegularExpressions(slice: Slice): Finding[] {
  const exhibits = [...exhibitsOf(slice, subjects(slice)), ...enteredPatterns(slice)];
  const nameOf = ({ subject }: { subject: FunctionIndex }): string => slice.index.nameOf(subject);
  return rankBy(exhibits, nameOf)
    .filter(({ value }) => slice.shareOf(value) >= NOTABLE_SHARE)
    .slice(0, MOST_PATTERNS)
    .map(({ key: name }) => ({
      kind: 'regular-expression',
      text: `The regular expression ${patternText(name.slice(PREFIX.length))} was matching.`,
      ...evidenceOf(
        slice,
        exhibits.filter((exhibit) => nameOf(exhibit) === name),
      ),
    }));
}

function patternText(pattern: string): string {
  return pattern.length > LONGEST_PATTERN
    ? `/${pattern.slice(0, LONGEST_PATTERN)}…`
    : `/${pattern}/`;
}
