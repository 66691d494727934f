import { InputError } from '../../../model/input-error';
import { sampledMetric } from '../../../model/measurements';
import type { Metric } from '../../../model/profile';

export interface PerfEvent {
  /** Named as the user named the event. */
  metric: Metric;
  /** What one unit of a sample's period is in the metric's unit. */
  scale: number;
  /** What perf's output calls it. perf's own names differ by version, processor and permission. */
  tag: string;
  /** The argument of `perf record --event`. */
  selector: string;
}

/** Such as `cycles`, `cycles:pp`, `page-faults/period=9/` or `cpu/event=0x3c/k`. */
const COUNTER = /^(\w[\w.-]*)(?:\/([^/]*)\/|:|$)([ukhIGHpPSDWe]*)$/;
/** Such as `sched:sched_switch`. perf takes no terms for one, and samples every hit. */
const TRACEPOINT = /^[\w-]+:\w+$/;
const CLOCK = /^(cpu|task)-clock$/;
const FAULT = /^(\w+-)?faults$/;
const IN_KERNEL = /^(context-switches|cs|(cpu-)?migrations)$/;
const MILLISECONDS_PER_NANOSECOND = 1e-6;

export function parseEvents(names: string[], intervalMicroseconds: number): PerfEvent[] {
  return [...new Set(names.length > 0 ? names : ['cpu-clock'])].map((name, index) =>
    parseEvent(name, `heatline_${index}`, intervalMicroseconds),
  );
}

function parseEvent(name: string, tag: string, intervalMicroseconds: number): PerfEvent {
  const metric: Metric = { ...sampledMetric(name, 'count'), separateSamples: true };
  const counter = COUNTER.exec(name);
  if (!counter) {
    if (!TRACEPOINT.test(name)) {
      throw unknownEvent(name);
    }
    return { metric, scale: 1, tag: name, selector: name };
  }
  const [, base, given = '', modifiers] = counter;
  const rate = /\b(period|freq)=/.test(given) ? '' : rateOf(base, intervalMicroseconds);
  const terms = [given, rate, `name=${tag}`].filter(Boolean).join(',');
  // User mode needs no privileges, so a run means the same whoever records it.
  const mode = IN_KERNEL.test(base) || /[ukh]/.test(modifiers) ? '' : 'u';
  const selector = `${base}/${terms}/${mode}${modifiers}`;
  return CLOCK.test(base)
    ? {
        metric: { ...metric, ...sampledMetric(name, 'ms') },
        scale: MILLISECONDS_PER_NANOSECOND,
        tag,
        selector,
      }
    : { metric, scale: 1, tag, selector };
}

function rateOf(event: string, intervalMicroseconds: number): string {
  if (CLOCK.test(event)) {
    return `period=${intervalMicroseconds * 1000}`;
  }
  // These come in bursts, which a period that perf adapts would put down to the wrong lines.
  if (FAULT.test(event) || IN_KERNEL.test(event)) {
    return 'period=1';
  }
  return `freq=${Math.ceil(1e6 / intervalMicroseconds)}`;
}

export function unknownEvent(name: string): InputError {
  return new InputError(
    `perf has no event named "${name}"; choose one that "perf list" shows, such as cpu-clock, page-faults or cache-misses.`,
  );
}

/** On a processor with two kinds of core, perf may call an event `cpu_core/TAG/` and `cpu_atom/TAG/`. */
export function tagOf(printedName: string): string {
  return /^\w+\/([^/]+)\/$/.exec(printedName)?.[1] ?? printedName;
}
