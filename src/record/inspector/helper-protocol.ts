/** What the recorder, the preload and the helper thread tell each other. */
import type { ProcessFacts } from '../../formats/recording/journal';

/** The environment variable that holds `PreloadSettings` as JSON. */
export const SETTINGS_VARIABLE = 'HEATLINE_RECORDING';

export const PRELOAD_FILE = 'inspector-preload.js';

export interface PreloadSettings {
  folder: string;
  intervalMicroseconds: number;
}

export enum HelperState {
  Starting,
  Recording,
  Finished,
}

export interface HelperData extends PreloadSettings {
  facts: ProcessFacts;
  /** One `HelperState` in shared memory, on which the main thread can wait. */
  state: Int32Array;
}
