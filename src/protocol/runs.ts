import type { ComparisonOptions, Selection } from './views';

export type { ExportFormat } from '../engine/engine';

/** A run is named by its files, so a restarted server or a reloaded window can open it again. */
export interface RunRef {
  /** One `.heatline` run, any profiles that open as one, or the folder of a live recording. */
  paths: string[];
  title: string;
  /** Still being recorded. */
  live?: boolean;
}

export interface ComparisonRef {
  base: RunRef[];
  head: RunRef[];
}

/** What the editor paints. */
export type Shown =
  | { kind: 'run'; run: RunRef; selection: Selection }
  | { kind: 'comparison'; comparison: ComparisonRef; options: ComparisonOptions };

/** The MCP server saves each run in a new folder, laid out as an entry of the editor's store. */
export const AGENT_RUN_PREFIX = 'heatline-agent-';
export const AGENT_RUN_FILE = '1.heatline';
