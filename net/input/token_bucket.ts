/** A token bucket: a steady rate, with room for a burst. */
export class TokenBucket {
  #tokens: number;
  #filledAt: number | undefined;

  constructor(readonly perSecond: number, readonly burst: number) {
    this.#tokens = burst;
  }

  /** Whether there is a token to take. `now` is in seconds. */
  has(now: number): boolean {
    const elapsed = now - (this.#filledAt ?? now);
    this.#tokens = Math.min(this.burst, this.#tokens + elapsed * this.perSecond);
    this.#filledAt = now;
    return this.#tokens >= 1 - 1e-9;
  }

  /** Takes one token if there is one. */
  take(now: number): boolean {
    if (!this.has(now)) return false;
    this.#tokens--;
    return true;
  }
}
