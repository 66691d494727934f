import { InputError } from '../../model/input-error';
import type { Collector } from '../collector';

export const preciseCollector: Collector = {
  prepare: () =>
    Promise.reject(new InputError('This build has no precise collector; use another.')),
};
