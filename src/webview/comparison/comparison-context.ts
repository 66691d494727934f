import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ComparisonRef } from '../../protocol/runs';
import type { ComparedPlace, ComparisonOptions } from '../../protocol/views';
import { revealSource } from '../host/extension';

export interface OpenComparison {
  comparison: ComparisonRef;
  options: ComparisonOptions;
  /** Changes the given options, here and in the editor. */
  choose: (part: ComparisonOptions) => void;
  revision: number;
}

export const ComparisonContext = createContext<OpenComparison | undefined>(undefined);

export function useComparison(): OpenComparison {
  return useContext(ComparisonContext) as OpenComparison;
}

export function revealComparedPlace(
  comparison: ComparisonRef,
  side: keyof ComparisonRef,
  place: ComparedPlace | null,
  preserveFocus: boolean,
): void {
  if (place) {
    revealSource(comparison[side][0], place, preserveFocus);
  }
}
