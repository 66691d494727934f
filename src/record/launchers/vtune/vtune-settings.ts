/** How the collector and the preload find each other. The variable holds JSON. */
export const VTUNE_VARIABLE = 'HEATLINE_VTUNE';

export interface VtuneSettings {
  addon: string;
  /** `process.versions.modules` of the Node that the addon was built for. */
  abi: string;
  /** Where V8 writes its logs, and the preload and the addon their records. */
  folder: string;
}

/** The addon's record of paths is `THREAD.paths`. */
export const PATHS_EXTENSION = '.paths';
/** What the preload has to tell the user is `THREAD.warning`. */
export const WARNING_EXTENSION = '.warning';
