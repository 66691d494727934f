/** What the extension and the language server say to each other, beyond LSP itself. */
import type { ComparisonRef, ExportFormat, RunRef, Shown } from './runs';
import type { FoundTests } from './tests';
import type { Assembly, ComparisonOptions, ComparisonViewName, ComparisonViews } from './views';
import type {
  ElsewhereRow,
  FigureName,
  FileVersion,
  Metric,
  Overview,
  Selection,
  ViewName,
  Views,
} from './views';

export interface ServerSettings {
  workspaceFolders: string[];
  sourceRoots: Record<string, string>;
  unit: 'percent' | 'samples' | 'milliseconds';
  codeLens: boolean;
  /** Which figure the gutter shows, where a line has it. */
  column: FigureName;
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
  /** Shown faintly at the end of the line. */
  note?: string;
  /** The name of a theme colour, without `heatline.`; `null` for a number not worth a colour. */
  colour: string | null;
  /** The same for the overview ruler, if the line deserves a mark there. */
  rulerColour: string | null;
  /** Set on each line of a block, whose lines have one figure between them. */
  block?: { lines: number; isFirst: boolean };
}

export const STALE_COLOUR = 'staleBackground';

export interface DocumentHeat {
  /** Of the document that these positions hold for. */
  version: number;
  marks: HeatMark[];
  /** Characters count from 0. */
  expressions: { line: EditorLine; start: number; end: number }[];
  /** The figure that the marks show, which in a dependency is never cost. */
  column?: FigureName;
  /** Set if the file ran in several versions. */
  fileVersion?: FileVersion & { file: string };
  /** The document is one of several that a file of the run might be. */
  mightBe?: RunPlace & { file: string };
}

export interface HotLine extends RunPlace {
  /** Both as they were numbered during the run. */
  line: number;
  endLine: number;
  /** `12`, or `4–7` for a block, in the file as it is now. */
  lines: string;
  /** What has become of it since it ran. */
  edit?: 'rewritten' | 'deleted';
  /** The file on this machine, whose edits it follows. */
  path?: string;
  figure: string;
  /** Whole sentences, such as where the cost went. */
  notes: string[];
  text: string;
  name: string;
  file: string;
  /** A theme colour, as in `HeatMark`. */
  colour: string | null;
}

/** A part of the run that is no hot line. */
export interface RunPart {
  figure: string;
  name: string;
  kind: ElsewhereRow['kind'];
  note: string | null;
  place: RunPlace | null;
  file: string | null;
}

/** With the hot lines, this adds up to the run. */
export interface CostBalance {
  onLines: string;
  /** What the user's lines cost beyond those that are listed. */
  onOtherLines: string | null;
  elsewhere: string;
  parts: RunPart[];
}

export interface VersionChoice extends FileVersion {
  script: number;
  share: number;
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
  /** `null` unless the lines are the user's own, by cost. */
  balance: CostBalance | null;
  /** The figure that lines are ranked and painted by. Waits have no such choice. */
  column: FigureName | null;
  /** The files that ran in several versions. */
  versionedFiles: string[];
  /** Says why the list is empty, or not of the user's own code. */
  message: string | null;
  badges: FileBadge[];
  metrics: Metric[];
  hasLineTotals: boolean;
  hasMachineCode: boolean;
  /** The selected samples are those of the one test that was run. */
  isTestTime?: boolean;
}

export type Whereabouts =
  | { kind: 'file'; path: string; line: EditorLine }
  /** There is only the text that the run holds. */
  | { kind: 'stored'; file: string; version?: number; line: EditorLine }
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
    params: {
      run: RunRef;
      selection: Selection;
      format: ExportFormat;
      output: string;
      title?: string;
    };
    result: null;
  };
  documentHeat: { params: { uri: string }; result: DocumentHeat | null };
  highlights: { params: Record<string, never>; result: Highlights | null };
  /** Of the run that is shown, the newest first. */
  versions: { params: { file: string }; result: VersionChoice[] };
  locate: { params: RunPlace; result: Whereabouts };
  storedText: { params: StoredSource; result: string };
  sourceRoot: {
    params: { file: string; chosen: string };
    result: { recorded: string; local: string };
  };
  assembly: { params: { uri: string; line: EditorLine }; result: AssemblyAt };
  /** `null` if the text cannot be parsed. */
  tests: { params: { path: string; text: string }; result: FoundTests | null };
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

/** Takes a `RunPlace`. */
export const REVEAL_COMMAND = 'heatline.revealPlace';
/** Repeats the run that is shown. */
export const PRECISE_COMMAND = 'heatline.profileAgainPrecisely';
/** The only commands that links in hovers may run. */
export const HOVER_COMMANDS = [REVEAL_COMMAND, PRECISE_COMMAND];
/** Takes the name of a file in the run, or nothing. */
export const SELECT_VERSION_COMMAND = 'heatline.selectVersion';
/** A lens runs this with a `functionId`, or with nothing in a comparison. */
export const SHOW_REPORT_COMMAND = 'heatline.showReport';

/** The scheme of read-only documents with a run's own text. Their query is a `StoredSource`. */
export const STORED_SCHEME = 'heatline-source';

export interface StoredSource {
  run: RunRef;
  file: string;
  /** The newest if absent. */
  version?: number;
}
