import { InputError } from '../../model/input-error';
import type { Collector } from '../collector';

export const perfCollector: Collector = {
  prepare: () => Promise.reject(new InputError('This build has no perf collector; use another.')),
};
