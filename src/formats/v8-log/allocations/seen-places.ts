import type { Place } from './sampler-ticks';

/** For each call or allocation, as `callKey` names it: whether all ticks agree on its line. */
export class SeenPlaces {
  private readonly seen = new Map<string, { place: Place; ticks: number; isOnly: boolean }>();

  add(key: string, place: Place): void {
    const known = this.seen.get(key) ?? { place, ticks: 0, isOnly: true };
    this.seen.set(key, known);
    known.ticks++;
    known.isOnly &&= known.place.lines === place.lines;
  }

  onlyPlace(key: string, fewestTicks: number): Place | undefined {
    const known = this.seen.get(key);
    return known?.isOnly && known.ticks >= fewestTicks ? known.place : undefined;
  }
}
