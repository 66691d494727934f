import { join } from 'node:path';
import { MEASURES, type MeasureName } from '../../catalog/measures';
import type { Payload } from '../reach/reach-settings';

/** Holds the `ProbeSettings` as JSON while the preloads load. */
export const PROBE_VARIABLE = 'HEATLINE_PROBES';

export interface ProbeSettings {
  /** The recording's. */
  folder: string;
  measures: MeasureName[];
  intervalMicroseconds: number;
}

/** What brings the probes to every thread. A launcher adds its own preloads. */
export function probePayload(settings: ProbeSettings): Payload {
  const files = settings.measures.flatMap((name) => MEASURES[name].preload ?? []);
  return {
    preloads: files.map((file) => join(__dirname, file)),
    variables: { [PROBE_VARIABLE]: JSON.stringify(settings) },
  };
}

/** For a preload, while it loads. `undefined` outside a recording. */
export function readProbeSettings(): ProbeSettings | undefined {
  const text = process.env[PROBE_VARIABLE];
  return text ? (JSON.parse(text) as ProbeSettings) : undefined;
}
