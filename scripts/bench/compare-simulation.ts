// The comparison's statistics and stopping rule on simulated machines, where the truth is known.
import type { Change } from '../../src/analysis/compare/comparison-types';
import { judge, type Observation } from '../../src/analysis/compare/noise';
import { typicalShift } from '../../src/analysis/compare/pace';
import { mapSides, mean, type Sides } from '../../src/analysis/compare/statistics';
import { isFlagged, LOOKS, openRows } from '../../src/analysis/compare/stopping-rule';
import type { Measurement } from './measure';

const TRIALS = 300;
const MOST_ROUNDS = 30;
const THRESHOLD_PERCENT = 5;
/** A second's work: a few hot functions, and many that get a sample now and then. */
const FUNCTIONS_MS = [350, 250, 150, 100, 50, 30, 20, ...new Array<number>(25).fill(2)];
const [HOTTEST, TUNED] = [0, 1];
/** How much a function varies by itself from run to run, beside sampling error. */
const OWN_VARIATION = 0.03;

/** Gives the factor by which the machine slows each next run. */
type Machine = () => number;

class Dice {
  constructor(private state: number) {}

  /** The Park–Miller generator, which doubles can hold exactly. */
  uniform(): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state / 2_147_483_647;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A count with this mean, and a variance as large. */
  count(expected: number): number {
    if (expected > 15) {
      return Math.max(0, Math.round(expected + Math.sqrt(expected) * this.normal()));
    }
    let count = 0;
    for (let left = this.uniform(); left > Math.exp(-expected); left *= this.uniform()) {
      count++;
    }
    return count;
  }
}

export const MACHINES = {
  quiet: (dice) => () => Math.exp(0.02 * dice.normal()),
  /** Wanders by 4% from one run to the next. */
  drifting: (dice) => {
    let level = 0;
    return () => Math.exp((level += 0.04 * dice.normal()));
  },
  /** A load that makes runs take 1.5 times as long comes or goes during every tenth run. */
  loaded: (dice) => {
    let load = Number(dice.uniform() < 0.5);
    return () => {
      const before = load;
      load = dice.uniform() < 0.1 ? 1 - load : load;
      const loadedPart = before + (load - before) * dice.uniform();
      return (1 + 0.5 * loadedPart) * Math.exp(0.02 * dice.normal());
    };
  },
} satisfies Record<string, (dice: Dice) => Machine>;

/** The factor by which each function's time truly changes. */
export const EDITS = {
  'no edit': () => 1,
  'one function 20% slower': (func) => (func === TUNED ? 1.2 : 1),
  'all 10% slower': () => 1.1,
  'all but one function 15% faster': (func) => (func === HOTTEST ? 1 : 0.85),
} satisfies Record<string, (func: number) => number>;

/** Each as a part of the trials. */
export interface Rates {
  flagged: number;
  /** The function that `one function 20% slower` edits is called slower. */
  found: number;
  /** A change that is not there, or `same` for one past the threshold. */
  wrong: number;
  meanRounds: number;
}

/** Samples fall on functions by chance, but a run's length does not depend on where. */
function simulateRun(times: number[], slowdown: number, dice: Dice): number[] {
  const taken = times.map((ms) => ms * slowdown * Math.exp(OWN_VARIATION * dice.normal()));
  const counts = taken.map((ms) => dice.count(ms));
  const scale = sum(taken) / sum(counts);
  return counts.map((count) => count * scale);
}

function sum(values: number[]): number {
  return values.reduce((all, value) => all + value, 0);
}

function look(runs: Sides<number[]>): { whole: Change; rows: Change[] } {
  const observe = (ms: number): Observation => ({ amount: ms, samples: ms, oneSample: 1 });
  const terms = { thresholdPercent: THRESHOLD_PERCENT, inTurns: true, inBase: true, inHead: true };
  const wholes = mapSides(runs, (run) => observe(sum(run)));
  const functions = FUNCTIONS_MS.map((_, func) => mapSides(runs, (run) => observe(run[func])));
  const shift = typicalShift(functions);
  const all = [...runs.base, ...runs.head];
  const rows = functions.map((observations, func) =>
    judge(observations, {
      ...terms,
      weight: mean(all.map((run) => run[func])) / mean(all.map(sum)),
      pace: { rest: mapSides(runs, (run) => sum(run) - run[func]), typicalShift: shift },
    }),
  );
  return { whole: judge(wholes, { ...terms, weight: 1 }), rows };
}

function trial(
  times: Sides<number>,
  machine: Machine,
  dice: Dice,
): ReturnType<typeof look> & { rounds: number } {
  const runs: Sides<number[]> = { base: [], head: [] };
  for (let rounds = 1; ; rounds++) {
    const order = dice.uniform() < 0.5 ? (['base', 'head'] as const) : (['head', 'base'] as const);
    order.forEach((side) => runs[side].push(simulateRun(times[side], machine(), dice)));
    if (LOOKS.includes(rounds)) {
      const { whole, rows } = look(runs);
      const open = openRows(whole, rows, (whole.base * THRESHOLD_PERCENT) / 100);
      if ((whole.conclusive && open.length === 0) || rounds === MOST_ROUNDS) {
        return { whole, rows, rounds };
      }
    }
  }
}

function isWrong(change: Change, factor: number): boolean {
  return isFlagged(change)
    ? change.difference * (factor - 1) <= 0
    : change.conclusive && 100 * Math.abs(factor - 1) > THRESHOLD_PERCENT + 1e-6;
}

export function simulate(
  machine: keyof typeof MACHINES,
  edit: keyof typeof EDITS,
  trials: number,
): Rates {
  const dice = new Dice(20_240_229);
  const factors = FUNCTIONS_MS.map((_, func) => EDITS[edit](func));
  const times = { base: FUNCTIONS_MS, head: FUNCTIONS_MS.map((ms, func) => ms * factors[func]) };
  const results = Array.from({ length: trials }, () => trial(times, MACHINES[machine](dice), dice));
  const rateOf = (holds: (result: (typeof results)[number]) => boolean): number =>
    results.filter(holds).length / trials;
  return {
    flagged: rateOf(({ whole, rows }) => [whole, ...rows].some(isFlagged)),
    found: rateOf(({ rows }) => rows[TUNED].verdict === 'slower'),
    wrong: rateOf(
      ({ whole, rows }) =>
        isWrong(whole, sum(times.head) / sum(times.base)) ||
        rows.some((row, func) => isWrong(row, factors[func])),
    ),
    meanRounds: mean(results.map(({ rounds }) => rounds)),
  };
}

export function run(): Measurement[] {
  const machines = Object.keys(MACHINES) as (keyof typeof MACHINES)[];
  const edits = Object.keys(EDITS) as (keyof typeof EDITS)[];
  return machines.flatMap((machine) =>
    edits.map((edit) => {
      const { flagged, found, wrong, meanRounds } = simulate(machine, edit, TRIALS);
      const percent = (rate: number): string => `${(100 * rate).toFixed(1)}%`;
      return {
        name: `${machine} machine, ${edit}: conclusively wrong`,
        value: 100 * wrong,
        unit: '%',
        atMost: 5,
        detail: `anything flagged ${percent(flagged)}, that function slower ${percent(found)}, ${meanRounds.toFixed(0)} rounds`,
      };
    }),
  );
}
