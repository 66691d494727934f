import { InputError } from '../../model/input-error';
import type { Format } from '../format';

export const v8LogFormat: Format = {
  name: 'V8 log',
  recognises: () => false,
  read: () => Promise.reject(new InputError('This build cannot read a V8 log.')),
};
