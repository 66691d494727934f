/** Hands out whole samples to choices in proportion to their weights, without chance. */
export class Split<Choice> {
  /** How often `add` was called. */
  votes = 0;
  /** `owed` is the part of a sample that a choice has earned and not yet got. */
  private readonly entries = new Map<Choice, { weight: number; owed: number }>();
  private totalWeight = 0;

  add(choice: Choice, weight: number): void {
    const entry = this.entries.get(choice) ?? { weight: 0, owed: 0 };
    this.entries.set(choice, entry);
    this.votes++;
    entry.weight += weight;
    this.totalWeight += weight;
  }

  /** What is lost in rounding is made up for later: at 1 to 3, every fourth sample goes to the first. */
  deal(samples: number): [Choice, number][] {
    const shares = [...this.entries].map(([choice, entry]) => {
      entry.owed += (samples * entry.weight) / this.totalWeight;
      const count = Math.max(0, Math.floor(entry.owed));
      return { choice, entry, count };
    });
    const surplus = (share: (typeof shares)[number]): number => share.entry.owed - share.count;
    let left = shares.reduce((rest, { count }) => rest - count, samples);
    while (left !== 0) {
      const step = Math.sign(left);
      const candidates = shares.filter(({ count }) => count + step >= 0);
      const next = candidates.reduce((a, b) => (step * surplus(b) > step * surplus(a) ? b : a));
      next.count += step;
      left -= step;
    }
    shares.forEach(({ entry, count }) => (entry.owed -= count));
    return shares.filter(({ count }) => count > 0).map(({ choice, count }) => [choice, count]);
  }
}
