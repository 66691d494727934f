import {
  canMeasure,
  DEFAULT_MEASURE,
  MEASURE_NAMES,
  MEASURES,
  measuresFor,
  type MeasureName,
  type Way,
} from '../../catalog/measures';
import { DEFAULT_COLLECTOR, type LaunchAttributes } from '../../protocol/debug';
import { pickStep } from '../prompts';
import { withCollector } from './collectors';

type Measuring = Pick<LaunchAttributes, 'measure' | 'collector' | 'events' | 'vtuneAnalysis'>;

/** Such as `Waits, Time`. */
export function measuresText(wanted: MeasureName[] | undefined): string {
  return measuresFor(wanted)
    .map((name) => MEASURES[name].label)
    .join(', ');
}

/** What to change in a launch to measure this. A collector that cannot do it gives way. */
export function withMeasure(name: MeasureName, { collector }: Measuring): Measuring {
  const measure = name === DEFAULT_MEASURE ? undefined : [name];
  const isUnable = collector !== undefined && !canMeasure(collector, name);
  return isUnable ? { ...withCollector(DEFAULT_COLLECTOR), measure } : { measure };
}

export async function pickMeasure(way: Way = DEFAULT_COLLECTOR): Promise<MeasureName | undefined> {
  const items = MEASURE_NAMES.filter((name) => canMeasure(way, name)).map((name) => ({
    name,
    label: MEASURES[name].label,
    detail: MEASURES[name].description,
  }));
  const options = { title: 'Measure', placeHolder: 'What should the run measure?' };
  return (await pickStep(items, options))?.name;
}
