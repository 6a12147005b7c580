/** Repeatable randomness, so that every player sees the same scenery. */
export class Chance {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  between(min: number, max: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return min + (max - min) * this.#state / 2 ** 32;
  }

  oneOf<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.between(0, choices.length))];
  }
}
