import { InputError } from '../model/input-error';
import type { ProfileBuilder } from '../model/profile-builder';
import type { Progress } from '../model/progress';

/** A file's content, already unzipped. */
export interface FormatInput extends Progress {
  path: string;
  /** A hint only: a pipe's is 0, and a zipped file holds more. */
  fileBytes?: number;
  /**
   * Can be iterated once. Iterating reports progress and obeys the abort signal. A chunk's memory
   * is reused when the next is asked for, so copy what you keep.
   */
  chunks: AsyncIterable<Uint8Array>;
}

/** The file is something else altogether. In a folder, such files are passed over. */
export class NotAProfile extends InputError {}

export interface Format {
  name: string;
  /** `head` is the start of the content: the file's name decides nothing. */
  recognises(head: Uint8Array): boolean;
  /** Warns through the builder, and throws an `InputError` only if nothing can be saved. */
  read(input: FormatInput, builder: ProfileBuilder): Promise<void>;
}
