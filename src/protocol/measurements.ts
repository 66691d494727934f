import type { MeasurementFacts, Overview } from './views';

/** The measurement that a selection's metric belongs to. */
export function measurementOf({ measurements }: Overview, metric?: string): MeasurementFacts {
  const isWanted = ({ name }: { name: string }): boolean =>
    name.toLowerCase() === metric?.toLowerCase();
  return measurements.find(({ metrics }) => metrics.some(isWanted)) ?? measurements[0];
}
