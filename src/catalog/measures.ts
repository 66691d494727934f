/** What a recording can measure. Each row is one probe, with its code in `record/probes/`. */
import {
  ATTACH_ABILITIES,
  COLLECTOR_NAMES,
  LAUNCHER_FACTS,
  launchersOf,
  type Ability,
  type CollectorName,
} from './launchers';

export interface MeasureFacts {
  /** As menus have it, in "Profile Allocations". */
  label: string;
  description: string;
  /** The name of the metric that it gives. */
  metric: string;
  needs: Ability;
  /** It works without this, but knows less. `auto` then says why it had to do without. */
  gainsFrom?: Ability;
  /** Why nothing else can be measured with it, as a clause to follow "because". */
  whyAlone?: string;
  /** The bundle that every thread loads before the program, such as `heatline-waits-preload.js`. */
  preload?: string;
}

const ONE_HEAP_SAMPLER =
  "V8's heap sampler slows the program, and counts either all bytes or only those alive";

const ROWS = {
  time: {
    label: 'Time',
    description: 'Where the program spends its time.',
    metric: 'time',
    needs: 'time-samples',
    gainsFrom: 'exact-lines',
    preload: 'heatline-loop-preload.js',
  },
  waits: {
    label: 'Waiting',
    description: 'How long each await and .then waits.',
    metric: 'waits',
    needs: 'preloads',
    preload: 'heatline-waits-preload.js',
  },
  allocations: {
    label: 'Allocations',
    description: 'The bytes that each line allocates, whether or not they stay alive.',
    metric: 'allocated',
    needs: 'sessions',
    gainsFrom: 'exact-lines',
    whyAlone: ONE_HEAP_SAMPLER,
  },
  retained: {
    label: 'Retained Memory',
    description: 'The bytes that stay alive, by the function that allocated them. Finds leaks.',
    metric: 'retained',
    needs: 'sessions',
    whyAlone: ONE_HEAP_SAMPLER,
  },
} satisfies Record<string, MeasureFacts>;

export type MeasureName = keyof typeof ROWS;
export const MEASURES: Record<MeasureName, MeasureFacts> = ROWS;
export const MEASURE_NAMES = Object.keys(ROWS) as MeasureName[];
export const DEFAULT_MEASURE: MeasureName = 'time';

/** The measures that V8's heap sampler serves. */
export type HeapMeasure = Extract<MeasureName, 'allocations' | 'retained'>;

export function heapMeasureOf(measures: readonly MeasureName[]): HeapMeasure | undefined {
  return measures.find((name) => name === 'allocations' || name === 'retained');
}

/** How the program is reached. */
export type Way = CollectorName | 'attach';

/** What is measured when these are asked for: each once, and time unless one must be alone. */
export function measuresFor(wanted: readonly MeasureName[] = []): MeasureName[] {
  const isAlone = wanted.some((name) => MEASURES[name].whyAlone);
  return [...new Set(isAlone ? wanted : [...wanted, DEFAULT_MEASURE])];
}

export function canMeasure(way: Way, measure: MeasureName): boolean {
  const { needs } = MEASURES[measure];
  return way === 'attach'
    ? ATTACH_ABILITIES.includes(needs)
    : launchersOf(way).some((name) => LAUNCHER_FACTS[name].abilities.includes(needs));
}

/** Why these cannot be measured in one run, as a whole sentence with the way out. */
export function whyImpossible(way: Way, wanted: readonly MeasureName[] = []): string | undefined {
  const measures = measuresFor(wanted);
  const alone = measures.find((name) => MEASURES[name].whyAlone);
  if (alone && measures.length > 1) {
    const others = measures.filter((name) => name !== alone).join('" or "');
    return `"${alone}" cannot be measured together with "${others}", because ${MEASURES[alone].whyAlone}; record a run for each.`;
  }
  const unmet = measures.find((name) => !canMeasure(way, name));
  if (!unmet) {
    return undefined;
  }
  if (way === 'attach') {
    return `"${unmet}" cannot be measured in a process that is already running; start the program with Heatline instead.`;
  }
  const able = COLLECTOR_NAMES.filter((collector) => canMeasure(collector, unmet));
  return `The ${way} collector cannot measure "${unmet}"; choose ${able.join(' or ')}.`;
}

/** The id of the editor's command for a measure, without `heatline.`: `profileAllocations`. */
export function commandOf(measure: MeasureName): string {
  return `profile${measure[0].toUpperCase()}${measure.slice(1)}`;
}
