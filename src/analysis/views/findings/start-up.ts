import { MODULE_LOADER } from '../../../model/categories';
import { NONE } from '../../../model/profile';
import { perProfile, type Slice } from '../../slice/slice';
import { NO_AMOUNT, plus } from '../../slice/sums';
import type { Finding } from '../../view-types';
import { evidenceOf, exhibitsOf, findSubjects, functionsWhere } from './evidence';

/**
 * A module can also do the program's whole work as it loads, as `tsc` does. Real loading is told
 * from that by the part that the loader itself takes, to find, read and compile.
 */
const LEAST_PART_IN_LOADER = 1 / 3;

/**
 * Loading is Node's loader and the top level of the packages that it runs. The subject is the
 * innermost function of the loader or of a package. Own code, and a thread's main module, are work.
 */
const subjects = perProfile(({ index, profile }) => {
  const entries = new Set(profile.threads.map(({ entry }) => entry));
  const isLoader = functionsWhere(index, ({ file }) => MODULE_LOADER.test(file ?? ''));
  const isPackage = functionsWhere(index, ({ category }) => category === 'dependency');
  const isWork = functionsWhere(
    index,
    ({ category, file }) => category === 'own' || (file !== null && entries.has(file)),
  );
  return findSubjects(index, (func, ofCaller) => {
    if (isWork[func]) {
      return NONE;
    }
    return isLoader[func] || (isPackage[func] && ofCaller !== NONE) ? func : ofCaller;
  });
});

export function findStartUp(slice: Slice): Finding[] {
  const exhibits = exhibitsOf(slice, subjects(slice));
  const evidence = evidenceOf(slice, exhibits);
  const inLoader = exhibits
    .filter(({ subject }) => slice.index.functionOwner(subject).category === 'node')
    .reduce(plus, NO_AMOUNT);
  const { share, value } = evidence.figure;
  if (share <= 0.5 || inLoader.value < LEAST_PART_IN_LOADER * value) {
    return [];
  }
  const text =
    'Loading modules took longer than everything else together. To see the work, record more of it.';
  return [{ kind: 'start-up', text, ...evidence }];
}
