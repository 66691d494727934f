/** What the extension and the language server say to each other, beyond LSP itself. */
import type { ComparisonRef, ExportFormat, RunRef, Shown } from './runs';
import type { Assembly, ComparisonOptions, ComparisonViewName, ComparisonViews } from './views';
import type { Metric, Overview, Selection, ViewName, Views } from './views';

export interface ServerSettings {
  workspaceFolders: string[];
  sourceRoots: Record<string, string>;
  unit: 'percent' | 'samples' | 'milliseconds';
  codeLens: boolean;
  /** Which figure the gutter shows, where the run has both. */
  column: 'self' | 'total';
  /** False while the user has toggled heat off. */
  visible: boolean;
}

/** All that a new server needs to carry on where one that died left off. */
export interface ServerState {
  settings: ServerSettings;
  held: RunRef[];
  shown: Shown | null;
}

/** A line of a run's script, as it was numbered during the run. */
export interface RunPlace {
  run: RunRef;
  script: number;
  line: number | null;
}

/** A line as editors count them: from 0. Everywhere else lines count from 1. */
export type EditorLine = number & { readonly countedFrom: 0 };

export const toEditorLine = (line: number): EditorLine => (line - 1) as EditorLine;
export const fromEditorLine = (line: number): number => line + 1;

export interface HeatMark {
  line: EditorLine;
  text: string;
  /** The name of a theme colour, without `heatline.`; `null` for a number not worth a colour. */
  colour: string | null;
  /** The same for the overview ruler, if the line deserves a mark there. */
  rulerColour: string | null;
}

export const STALE_COLOUR = 'staleBackground';

export interface DocumentHeat {
  /** Of the document that these positions hold for. */
  version: number;
  marks: HeatMark[];
  /** Characters count from 0. */
  expressions: { line: EditorLine; start: number; end: number }[];
  /** The document is one of several that a file of the run might be. */
  mightBe?: RunPlace & { file: string };
}

export interface HotLine extends RunPlace {
  figure: string;
  text: string;
  name: string;
  file: string;
  /** A theme colour, as in `HeatMark`. */
  colour: string;
}

export interface FileBadge {
  path: string;
  /** One or two characters. */
  badge: string;
  tooltip: string;
  colour: string;
}

/** What the editor shows of a run outside the text of its files. */
export interface Highlights {
  hotLines: HotLine[];
  /** Says why the list is empty, or not of the user's own code. */
  message: string | null;
  badges: FileBadge[];
  metrics: Metric[];
  hasLineTotals: boolean;
  hasMachineCode: boolean;
}

export type Whereabouts =
  | { kind: 'file'; path: string; line: EditorLine }
  /** There is only the text that the run holds. */
  | { kind: 'stored'; file: string; line: EditorLine }
  | { kind: 'ambiguous'; file: string; candidates: string[] };

/** With the place that was asked about, as it ran. */
export type AssemblyAt = Assembly & { script: number; line: number };

export interface Requests {
  /** Reads the run again if its files have changed or it is live. */
  open: { params: RunRef; result: Overview };
  show: { params: { shown: Shown | null }; result: null };
  view: {
    params: { run: RunRef; name: ViewName; selection: Selection; query: Views[ViewName]['query'] };
    result: Views[ViewName]['answer'];
  };
  comparisonView: {
    params: {
      comparison: ComparisonRef;
      name: ComparisonViewName;
      options: ComparisonOptions;
      query: ComparisonViews[ComparisonViewName]['query'];
    };
    result: ComparisonViews[ComparisonViewName]['answer'];
  };
  export: {
    params: { run: RunRef; selection: Selection; format: ExportFormat; output: string };
    result: null;
  };
  documentHeat: { params: { uri: string }; result: DocumentHeat | null };
  highlights: { params: Record<string, never>; result: Highlights | null };
  locate: { params: RunPlace; result: Whereabouts };
  storedText: { params: StoredSource; result: string };
  sourceRoot: {
    params: { file: string; chosen: string };
    result: { recorded: string; local: string };
  };
  assembly: { params: { uri: string; line: EditorLine }; result: AssemblyAt };
}

export interface Notifications {
  settings: ServerSettings;
  /** Every run that the extension still wants. The server frees the others. */
  hold: { runs: RunRef[] };
  /** From the server, while it reads a run. */
  progress: { run: RunRef; message: string; fraction?: number };
}

export const methodOf = (name: keyof Requests | keyof Notifications): string => `heatline/${name}`;

export const runKey = ({ paths }: RunRef): string => JSON.stringify(paths);

/** The one command that links in hovers may run. It takes a `RunPlace`. */
export const REVEAL_COMMAND = 'heatline.revealPlace';
/** A lens runs this with a `functionId`, or with nothing in a comparison. */
export const SHOW_REPORT_COMMAND = 'heatline.showReport';

/** The scheme of read-only documents with a run's own text. Their query is a `StoredSource`. */
export const STORED_SCHEME = 'heatline-source';

export interface StoredSource {
  run: RunRef;
  file: string;
}
