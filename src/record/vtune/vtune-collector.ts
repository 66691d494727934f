import { InputError } from '../../model/input-error';
import type { Collector } from '../collector';

export const vtuneCollector: Collector = {
  prepare: () => Promise.reject(new InputError('This build has no vtune collector; use another.')),
};
