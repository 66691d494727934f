import type { Profile } from '../../model/profile';
import type { Progress } from '../../model/progress';

/** Follows the folder that a collector writes while the program runs. */
export interface RecordingReader {
  /** Reads what was written since the last call, and gives everything so far. */
  read(progress?: Progress): Promise<Profile>;
}
