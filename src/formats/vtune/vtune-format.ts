import { InputError } from '../../model/input-error';
import type { Format } from '../format';

export const vtuneFormat: Format = {
  name: 'VTune report',
  recognises: () => false,
  read: () => Promise.reject(new InputError('This build cannot read a VTune report.')),
};
