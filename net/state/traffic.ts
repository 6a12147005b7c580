/** Counts the bits of state that went one way, by table, stream and event. */
export class Traffic {
  readonly #bits = new Map<string, number>();

  /** `name` is `feature.part`. */
  add(name: string, bits: number): void {
    this.#bits.set(name, (this.#bits.get(name) ?? 0) + bits);
  }

  /** Whole bytes so far, by feature. */
  byFeature(): Record<string, number> {
    const bits = new Map<string, number>();
    for (const [name, count] of this.#bits) {
      const feature = name.slice(0, name.indexOf("."));
      bits.set(feature, (bits.get(feature) ?? 0) + count);
    }
    return Object.fromEntries(
      [...bits].map(([feature, count]) => [feature, Math.round(count / 8)]),
    );
  }
}
