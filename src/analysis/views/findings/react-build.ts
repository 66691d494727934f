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

const DEVELOPMENT_FILE = /[\\/](react|scheduler)[\w.-]*\.development\.js$/;

/** The user's components run under React's frames, and are not React's time. */
const subjects = perProfile(({ index }) => {
  const isReact = functionsWhere(index, ({ file }) => DEVELOPMENT_FILE.test(file ?? ''));
  const isRuntime = functionsWhere(index, ({ category }) => category === 'node');
  return findSubjects(index, (func, ofCaller) => {
    if (isReact[func]) {
      return func;
    }
    return isRuntime[func] ? ofCaller : NONE;
  });
});

export function findReactDevelopmentBuild(slice: Slice): Finding[] {
  const { index, profile } = slice;
  const exhibits = exhibitsOf(slice, subjects(slice));
  const evidence = evidenceOf(slice, exhibits);
  if (evidence.figure.share < NOTABLE_SHARE) {
    return [];
  }
  const [{ key: script }] = rankBy(exhibits, ({ subject }) => profile.functions.script[subject]);
  const text = `React's development build ran (${index.baseNameOf(script)}). React loads it unless NODE_ENV is "production".`;
  return [{ kind: 'react-development-build', text, ...evidence }];
}
