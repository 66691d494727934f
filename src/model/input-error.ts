import { CodedError } from '../catalog/errors';

/** A fault that the user can mend. Its message is one sentence: the cause and the way out. */
export class InputError extends CodedError {
  override readonly name: string = 'InputError';
}
