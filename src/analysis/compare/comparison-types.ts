/** What the views of a comparison take and give. All of it is plain data that survives JSON. */
import type { ScriptIndex } from '../../model/profile';
import type { Category, FigureName, Metric, PageQuery } from '../view-types';

export type Verdict = 'slower' | 'faster' | 'same' | 'new' | 'gone';

export interface ComparisonOptions {
  /** `cost` if absent. Outside own code, self stands in for it. */
  column?: FigureName;
  /** `value` is the metric itself, usually time, and is the default. */
  measure?: 'value' | 'samples' | 'share';
  /** A change under this much of the baseline is `same`. 5 if absent. */
  thresholdPercent?: number;
  metric?: string;
  filter?: string;
  /** Give verdicts although a run failed, was stopped or is cut off. */
  allowIncomplete?: boolean;
}

export interface Interval {
  low: number;
  high: number;
}

/** Means over each side's runs, in the chosen measure. A share runs from 0 to 1. */
export interface Change {
  base: number;
  head: number;
  difference: number;
  /** head ÷ base; `null` if the baseline has nothing. */
  ratio: number | null;
  /** The largest difference that chance explains. */
  noise: number;
  /** Where the true difference lies. */
  interval: Interval;
  verdict: Verdict;
  /**
   * Without this, `same` means "cannot tell". Another verdict lacks it only if it comes from single
   * runs, and is no larger than runs usually vary.
   */
  conclusive: boolean;
  /** About how many more runs a side would make it conclusive, where that can be foreseen. */
  moreRuns: number | null;
}

/** One figure of the whole run, in its own unit whatever the measure. */
export interface WholeChange extends Change {
  /** `sampled` is the sum of the rows: for time, that in which threads were not idle. */
  kind: 'sampled' | 'elapsed' | 'cpu';
  /** Such as `elapsed time` or `allocated`. */
  name: string;
}

export interface ComparedPlace {
  /** In the first run of its side. */
  script: ScriptIndex | null;
  file: string | null;
  line: number | null;
  /** Past `line` for a rewritten block, and where only the statement is known. */
  endLine: number | null;
}

export interface ComparisonRow extends Change {
  name: string;
  category: Category;
  /** The line's text, in the table of lines. */
  text?: string;
  /** Whether, in any run, some of this line's cost follows from the source and was not recorded. */
  inferred: boolean;
  /** `null` on the side that does not have it. */
  basePlace: ComparedPlace | null;
  headPlace: ComparedPlace | null;
  /** In the metric's unit, whatever the measure. */
  baseValue: number;
  headValue: number;
}

export interface ComparisonSummary {
  metric: Metric;
  metrics: Metric[];
  column: FigureName;
  measure: 'value' | 'samples' | 'share';
  thresholdPercent: number;
  runCounts: { base: number; head: number };
  inTurns: boolean;
  /** Of the first current run. */
  totalSamples: number | null;
  /** The verdict on the whole run: by elapsed time for runs in turns, or else by the rows' sum. */
  whole: WholeChange;
  /** All that the runs know of the whole, `whole` first. */
  wholes: WholeChange[];
  /** The verdict on the whole run and what speaks against it, as a sentence. */
  headline: string;
  /** The whole run is conclusive, and no row that matters is left open. */
  isSettled: boolean;
  /** About how many more runs a side would settle it. */
  moreRuns: number | null;
  /** Unless it is settled: what is open and what would settle it, as a sentence. */
  advice: string | null;
  /** Why nothing has a verdict, as sentences. Usually empty. */
  withheld: string[];
  /** Each side's own warnings. */
  warnings: string[];
  /** What is compared, what the noise covers, and what had to be matched by name. */
  notes: string[];
}

export interface ComparisonTableQuery extends PageQuery {
  table: 'functions' | 'lines' | 'files';
  /** The size of the difference if absent. `verdict` is that too, but with the changed rows first. */
  sortBy?: 'difference' | 'verdict' | 'base' | 'head' | 'ratio' | 'name';
  reversed?: boolean;
  /** Leave out the rows whose verdict is `same`. */
  changedOnly?: boolean;
}

export interface ComparisonPage {
  summary: ComparisonSummary;
  rows: ComparisonRow[];
  rowCount: number;
}

/** Totals. A box is as wide as the mean of its two sides, so that code that is gone shows too. */
export interface ComparisonFlameBox extends Change {
  key: string;
  name: string;
  place: ComparedPlace;
  /** Which side `place` is in. */
  side: 'base' | 'head';
  depth: number;
  start: number;
  width: number;
}

export interface ComparisonScriptHeat {
  summary: ComparisonSummary;
  lines: ComparisonRow[];
  functions: ComparisonRow[];
  /** The largest difference of any line, which the colours are proportional to. */
  largestDifference: number;
  /** The same for one side's own figures: the largest of any line on either side. */
  largestAmount: number;
}

export interface ComparisonViews {
  table: { query: ComparisonTableQuery; answer: ComparisonPage };
  flame: {
    query: { zoom?: string };
    answer: { summary: ComparisonSummary; boxes: ComparisonFlameBox[] };
  };
  /** For a script of the first run of a side, which is the current one if absent. */
  scriptHeat: {
    query: { script: ScriptIndex; side?: 'base' | 'head' };
    answer: ComparisonScriptHeat;
  };
  /** The scripts of which both sides hold the text that ran, the most changed first. */
  scriptPairs: {
    query: Record<string, never>;
    answer: { file: string; base: ScriptIndex; head: ScriptIndex; edited: boolean }[];
  };
}

export type ComparisonViewName = keyof ComparisonViews;
export type ComparisonQuery<Name extends ComparisonViewName> = ComparisonViews[Name]['query'];
export type ComparisonAnswer<Name extends ComparisonViewName> = ComparisonViews[Name]['answer'];
