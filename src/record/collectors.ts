import type { Collector, CollectorName } from './collector';
import { inspectorCollector } from './inspector/inspector-collector';
import { perfCollector } from './perf/perf-collector';
import { preciseCollector } from './precise/precise-collector';
import { vtuneCollector } from './vtune/vtune-collector';

export const COLLECTORS: Record<CollectorName, Collector> = {
  inspector: inspectorCollector,
  precise: preciseCollector,
  perf: perfCollector,
  vtune: vtuneCollector,
};
