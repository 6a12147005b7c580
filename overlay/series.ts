/** Samples that a graph shows. */
export const SERIES_LENGTH = 48;

/** The recent values of one figure, oldest first. */
export class Series {
  readonly values: number[] = [];

  add(value: number): void {
    if (this.values.push(value) > SERIES_LENGTH) this.values.shift();
  }

  /** Of the newest `count` values, or 0 before there is one. */
  mean(count: number): number {
    const newest = this.values.slice(-count);
    return newest.reduce((sum, value) => sum + value, 0) / (newest.length || 1);
  }
}

/** Series by name, each made when it is first asked for. */
export class SeriesMap<Key> extends Map<Key, Series> {
  of(key: Key): Series {
    if (!this.has(key)) this.set(key, new Series());
    return this.get(key)!;
  }
}
