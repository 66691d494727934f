import type { MetricIndex } from './profile';

/**
 * Sorts a run's metrics into measurements: two belong together if some track has both. Tracks of
 * `[time]`, `[time, cycles]` and `[bytes]` give `[time, cycles]` and `[bytes]`. A metric that no
 * track has joins the first group. All keeps the order of the metrics.
 */
export function groupMetrics(
  metricCount: number,
  metricsOfTracks: MetricIndex[][],
): MetricIndex[][] {
  const metrics = Array.from({ length: metricCount }, (_, metric) => metric);
  const used = new Set(metricsOfTracks.flat());
  const firstUsed = metrics.find((metric) => used.has(metric)) ?? 0;
  const leftOver = [firstUsed, ...metrics.filter((metric) => !used.has(metric))];

  let groupOf = metrics;
  for (const together of [...metricsOfTracks, leftOver]) {
    const joined = together.map((metric) => groupOf[metric]);
    groupOf = groupOf.map((group) => (joined.includes(group) ? joined[0] : group));
  }
  return [...new Set(groupOf)].map((group) =>
    metrics.filter((metric) => groupOf[metric] === group),
  );
}
