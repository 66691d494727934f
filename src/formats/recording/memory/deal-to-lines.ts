/**
 * The heap sampler knows how many bytes each stack of functions allocated. The ticks that fell in
 * the sampler know the lines. A stack with 60 MB, and with 10 ticks on line 6 and 30 on line 7,
 * gives 15 MB to line 6 and 45 MB to line 7. A tick's chance grows with the depth of the stack, so
 * ticks are weighed only against those of the same stack.
 */
import { countWhile } from '../../../model/count-while';
import { LineGap, type StackIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import type { SamplerTick, SamplerTicks } from '../../v8-log/allocations/sampler-ticks';
import { middleOf, type Amount, type HeapAmount, type HeapReading } from './heap-reading';
import type { AddRow } from './lasting-growth';
import { Split } from './split';
import { FEWEST_TICKS, StackComposer } from './stack-composer';

/** A stack's readings are dealt in spells of this many ticks, so that a time range has its own lines. */
const TICKS_PER_SPELL = 300;
/** Large objects follow the ticks only if this many of those must have been theirs. */
const FEWEST_LARGE_TICKS = 3;
/** A stack with too few ticks is composed at most this often in one reading. */
const MOST_COMPOSED = 8;
const NOTHING: Amount = { bytes: 0, samples: 0 };

/** One stack in some readings in a row. */
interface Spell {
  amounts: [HeapReading, HeapAmount][];
  /** Each with the bytes that it stands for, which only compare within one stack. */
  ticks: [SamplerTick, number][];
}

export function dealToLines(
  readings: HeapReading[],
  ticks: SamplerTicks,
  builder: ProfileBuilder,
  addRow: AddRow,
): void {
  const spellsOfStack = spellsOf(readings, ticks);
  const composer = new StackComposer(builder, ticks.seen);
  for (const [first] of spellsOfStack.values()) {
    if (first.ticks.length < FEWEST_TICKS) {
      first.ticks.forEach(([tick, bytes]) => composer.addRareTick(tick, bytes));
    }
  }
  for (const [physical, spells] of spellsOfStack) {
    spells.forEach((spell) => dealSpell(physical, spell, composer, addRow));
  }
}

function spellsOf(readings: HeapReading[], ticks: SamplerTicks): Map<StackIndex, Spell[]> {
  const ticksOfReading = readings.map((): SamplerTick[] => []);
  const times = Float64Array.from(readings, ({ time }) => time);
  for (const tick of ticks.all) {
    // A tick after the last reading belongs to bytes that are not known yet.
    ticksOfReading.at(countWhile(times, (time) => time < tick.time))?.push(tick);
  }
  const spellsOfStack = new Map<StackIndex, Spell[]>();
  readings.forEach((reading, index) => {
    for (const [stack, amount] of reading.amounts) {
      const spells = spellsOfStack.get(stack) ?? [];
      spellsOfStack.set(stack, spells);
      if ((spells.at(-1)?.ticks.length ?? Infinity) >= TICKS_PER_SPELL) {
        spells.push({ amounts: [], ticks: [] });
      }
      spells.at(-1)?.amounts.push([reading, amount]);
    }
    for (const tick of ticksOfReading[index]) {
      const bytes = reading.intervalBytes * ticks.weightOf(tick);
      spellsOfStack.get(tick.physical)?.at(-1)?.ticks.push([tick, bytes]);
    }
  });
  spellsOfStack.forEach(joinUnfinished);
  return spellsOfStack;
}

/** The last spell has too few ticks to stand alone. */
function joinUnfinished(spells: Spell[]): void {
  if (spells.length > 1 && spells[spells.length - 1].ticks.length < TICKS_PER_SPELL) {
    const [before, last] = spells.splice(-2);
    spells.push({
      amounts: [...before.amounts, ...last.amounts],
      ticks: [...before.ticks, ...last.ticks],
    });
  }
}

function dealSpell(
  physical: StackIndex,
  spell: Spell,
  composer: StackComposer,
  addRow: AddRow,
): void {
  const split = new Split<StackIndex>();
  spell.ticks.forEach(([tick, bytes]) => split.add(tick.stack, bytes));
  const placesLarge = canPlaceLarge(spell);
  for (const [reading, amount] of spell.amounts) {
    const time = middleOf(reading);
    const unplaced = placesLarge ? NOTHING : unplacedPartOf(amount);
    if (unplaced.samples > 0) {
      addRow(composer.composeCallers(physical, LineGap.LargeObject), time, unplaced);
    }
    const bytes = amount.bytes - unplaced.bytes;
    const samples = amount.samples - unplaced.samples;
    const parts =
      split.votes >= FEWEST_TICKS ? split.deal(samples) : composeAll(physical, samples, composer);
    for (const [stack, count] of parts) {
      addRow(stack, time, { bytes: Math.round((bytes * count) / samples), samples: count });
    }
  }
}

/** Where every sample is large, none is left to carry the rest of the bytes to a line. */
function unplacedPartOf({ bytes, samples, large }: HeapAmount): Amount {
  return large.samples === samples ? { bytes, samples } : large;
}

/**
 * Ticks count samples, not bytes, so they cannot weigh a line of large objects against another.
 * That does not matter if all of them, those of the large objects included, are on one line.
 */
function canPlaceLarge({ amounts, ticks }: Spell): boolean {
  const all = amounts.reduce((sum, [, { samples }]) => sum + samples, 0);
  const large = amounts.reduce((sum, [, amount]) => sum + amount.large.samples, 0);
  const lines = new Set(ticks.map(([{ places }]) => places.map(({ lines }) => lines).join()));
  const isUnanimous = lines.size === 1 && ticks.length >= FEWEST_TICKS;
  return isUnanimous && (ticks.length * large) / all >= FEWEST_LARGE_TICKS;
}

function composeAll(
  physical: StackIndex,
  samples: number,
  composer: StackComposer,
): Map<StackIndex, number> {
  const counts = new Map<StackIndex, number>();
  const batch = Math.ceil(samples / MOST_COMPOSED);
  for (let left = samples; left > 0; left -= batch) {
    const stack = composer.compose(physical, LineGap.FewTicks);
    counts.set(stack, (counts.get(stack) ?? 0) + Math.min(batch, left));
  }
  return counts;
}
