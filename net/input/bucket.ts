/** A token bucket: a steady rate, with room for a burst. */
export class Bucket {
  #tokens: number;
  #filledAt: number | undefined;

  constructor(readonly perSecond: number, readonly burst: number) {
    this.#tokens = burst;
  }

  /** Takes one token if there is one. `now` is in seconds. */
  take(now: number): boolean {
    const elapsed = now - (this.#filledAt ?? now);
    this.#tokens = Math.min(this.burst, this.#tokens + elapsed * this.perSecond);
    this.#filledAt = now;

    if (this.#tokens < 1 - 1e-9) return false;
    this.#tokens--;
    return true;
  }
}
