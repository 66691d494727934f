/** What each launcher can do. Users choose one by the name "collector". */

/** What a launcher offers the probes. */
export type Ability =
  /** It samples where the time goes. */
  | 'time-samples'
  /** It loads a probe's own script in every thread, and reads what that writes. */
  | 'preloads'
  /** It keeps an inspector session with every thread. */
  | 'sessions'
  /** V8's log gives the line of every frame, in inlined code too. */
  | 'exact-lines';

/** The options that only some launchers read. */
export const LAUNCHER_OPTIONS = ['events', 'keepAllTiers', 'vtunePath', 'vtuneAnalysis'] as const;
export type LauncherOption = (typeof LAUNCHER_OPTIONS)[number];

export interface LauncherFacts {
  description: string;
  abilities: Ability[];
  options: LauncherOption[];
  /** Whether a run can be saved after its recorder has died. */
  isRecoverable: boolean;
}

export const LAUNCHER_NAMES = ['inspector', 'precise', 'perf', 'vtune'] as const;
export type LauncherName = (typeof LAUNCHER_NAMES)[number];

export const LAUNCHER_FACTS: Record<LauncherName, LauncherFacts> = {
  inspector: {
    description: 'Self time per line, at the lowest cost. Callers have no lines.',
    abilities: ['time-samples', 'preloads', 'sessions'],
    options: [],
    isRecoverable: true,
  },
  precise: {
    description:
      'Exact lines in inlined code, total time per line, C++ entry points and deoptimisations.',
    abilities: ['time-samples', 'preloads', 'sessions', 'exact-lines'],
    options: ['keepAllTiers'],
    isRecoverable: true,
  },
  perf: {
    description: 'Hardware and kernel events per line, and assembly. Needs Linux and perf.',
    abilities: ['time-samples', 'exact-lines'],
    options: ['events', 'keepAllTiers'],
    isRecoverable: true,
  },
  vtune: {
    description: "Intel VTune's analyses. Needs VTune and a C++ compiler.",
    abilities: ['time-samples', 'exact-lines'],
    options: ['keepAllTiers', 'vtunePath', 'vtuneAnalysis'],
    isRecoverable: false,
  },
};

/** A process that is running already took no flags and loaded no preload. */
export const ATTACH_ABILITIES: Ability[] = ['time-samples', 'sessions'];

/** `auto` takes the first wherever that works and gives more. The second works everywhere. */
export const BEST_LAUNCHER: LauncherName = 'precise';
export const PLAIN_LAUNCHER: LauncherName = 'inspector';

export const COLLECTOR_NAMES = ['auto', ...LAUNCHER_NAMES] as const;
export type CollectorName = (typeof COLLECTOR_NAMES)[number];

/** The launchers that a user's choice may come down to. */
export function launchersOf(collector: CollectorName): LauncherName[] {
  return collector === 'auto' ? [BEST_LAUNCHER, PLAIN_LAUNCHER] : [collector];
}

export function describeCollector(collector: CollectorName): string {
  return collector === 'auto'
    ? `The ${BEST_LAUNCHER} collector wherever it works, and the ${PLAIN_LAUNCHER} elsewhere.`
    : LAUNCHER_FACTS[collector].description;
}

export function takesOption(collector: CollectorName, option: LauncherOption): boolean {
  return launchersOf(collector).some((name) => LAUNCHER_FACTS[name].options.includes(option));
}

export function collectorsTaking(option: LauncherOption): CollectorName[] {
  return COLLECTOR_NAMES.filter((collector) => takesOption(collector, option));
}

/** `collector` is as a stored run names it, which may be one that this release does not know. */
export function isRecoverable(collector: string | undefined): boolean {
  const name = LAUNCHER_NAMES.find((known) => known === collector);
  return name === undefined || LAUNCHER_FACTS[name].isRecoverable;
}
