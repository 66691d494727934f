import { MODULE_LOADER } from '../../../model/categories';
import { NONE } from '../../../model/profile';
import { perProfile, type Slice } from '../../slice/slice';
import type { Finding } from '../../view-types';
import {
  evidenceOf,
  exhibitsOf,
  findSubjects,
  functionsWhere,
  NOTABLE_SHARE,
  rankBy,
} from './evidence';

const IO_MODULES = ['node:fs', 'node:child_process'];
/** Node's loader reads modules with `readFileSync` too, which is not the program's choice. */
const IN_LOADER = -2;

/** The subject is the call that the program made: `readFileSync`, not the `openSync` inside it. */
const subjects = perProfile(({ index }) => {
  const isBlocking = functionsWhere(
    index,
    ({ name, file }) => IO_MODULES.includes(file ?? '') && name.endsWith('Sync'),
  );
  const isLoader = functionsWhere(index, ({ file }) => MODULE_LOADER.test(file ?? ''));
  const isRuntime = functionsWhere(index, ({ category }) => category === 'node');
  return findSubjects(index, (func, ofCaller) => {
    if (!isRuntime[func]) {
      return NONE;
    }
    if (isLoader[func]) {
      return IN_LOADER;
    }
    return ofCaller === NONE && isBlocking[func] ? func : ofCaller;
  });
});

export function findSynchronousIo(slice: Slice): Finding[] {
  const exhibits = exhibitsOf(slice, subjects(slice));
  const evidence = evidenceOf(slice, exhibits);
  if (evidence.figure.share < NOTABLE_SHARE) {
    return [];
  }
  const [{ key: name }] = rankBy(exhibits, ({ subject }) => slice.index.nameOf(subject));
  const text = `Synchronous I/O held the thread, above all ${name}.`;
  return [{ kind: 'synchronous-io', text, ...evidence }];
}
