/** What the views of a comparison take and give. All of it is plain data that survives JSON. */
import type { ScriptIndex } from '../model/profile';
import type { Category, Metric, PageQuery } from './view-types';

export type Verdict = 'slower' | 'faster' | 'same' | 'new' | 'gone';

export interface ComparisonOptions {
  /** `self` if absent. */
  column?: 'self' | 'total';
  /** `value` is the metric itself, usually time, and is the default. */
  measure?: 'value' | 'samples' | 'share';
  /** A change under this much of the baseline is `same`. 5 if absent. */
  thresholdPercent?: number;
  metric?: string;
  filter?: string;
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
  verdict: Verdict;
}

export interface ComparedPlace {
  /** In the first run of its side. */
  script: ScriptIndex | null;
  file: string | null;
  line: number | null;
  /** Past `line` for a rewritten block. */
  endLine: number | null;
}

export interface ComparisonRow extends Change {
  name: string;
  category: Category;
  /** The line's text, in the table of lines. */
  text?: string;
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
  column: 'self' | 'total';
  measure: 'value' | 'samples' | 'share';
  thresholdPercent: number;
  /** Always in the metric's unit: shares of a whole run cannot differ. */
  whole: Change;
  /** The verdict on the whole run, as a sentence. */
  headline: string;
  /** What is compared, what the noise covers, and what had to be matched by name. */
  notes: string[];
}

export interface ComparisonTableQuery extends PageQuery {
  table: 'functions' | 'lines' | 'files';
  /** The size of the difference if absent. */
  sortBy?: 'difference' | 'base' | 'head' | 'ratio' | 'name';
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
}

export interface ComparisonViews {
  table: { query: ComparisonTableQuery; answer: ComparisonPage };
  flame: {
    query: { zoom?: string };
    answer: { summary: ComparisonSummary; boxes: ComparisonFlameBox[] };
  };
  /** For a script of the first current run. */
  scriptHeat: { query: { script: ScriptIndex }; answer: ComparisonScriptHeat };
  /** The scripts that both sides have, the most changed first. */
  scriptPairs: {
    query: Record<string, never>;
    answer: { file: string; base: ScriptIndex; head: ScriptIndex; edited: boolean }[];
  };
}

export type ComparisonViewName = keyof ComparisonViews;
export type ComparisonQuery<Name extends ComparisonViewName> = ComparisonViews[Name]['query'];
export type ComparisonAnswer<Name extends ComparisonViewName> = ComparisonViews[Name]['answer'];
