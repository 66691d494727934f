/** Works `compute` out at the first call, and keeps the result. */
export function lazy<T>(compute: () => T): () => T {
  let kept: { value: T } | undefined;
  return () => (kept ??= { value: compute() }).value;
}

/** Keeps the results for the last few keys. */
export class RecentResults<T> {
  private readonly results = new Map<string, T>();

  constructor(private readonly capacity: number) {}

  get(key: unknown, compute: () => T): T {
    const text = JSON.stringify(key);
    const result = this.results.get(text) ?? compute();
    this.results.delete(text);
    this.results.set(text, result);
    if (this.results.size > this.capacity) {
      const [oldest] = this.results.keys();
      this.results.delete(oldest);
    }
    return result;
  }
}
