import type { ProbeSettings } from '../../probes/probe-settings';

/** What the preload needs for the precise collector, beyond what perf and VTune have it do. */
export interface PreciseSettings {
  probes: ProbeSettings;
  /** A clause to follow "because", for a process that no flag of its own kept from the log. */
  whyUnreached: string;
}
