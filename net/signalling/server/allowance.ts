/** A token bucket: a steady rate, and a burst of what was not used lately. It starts full. */
export class Allowance {
  readonly #perMillisecond: number;
  readonly #capacity: number;
  #left: number;
  #countedAt = -Infinity;

  constructor(perSecond: number, burstSeconds: number) {
    this.#perMillisecond = perSecond / 1000;
    this.#capacity = this.#left = Math.round(perSecond * burstSeconds);
  }

  /** Takes `amount`, unless that would leave less than the share `reserve` of a full bucket. */
  spend(amount: number, now: number, reserve = 0): boolean {
    this.#refill(now);
    if (this.#left - amount < reserve * this.#capacity) return false;
    this.#left -= amount;
    return true;
  }

  /** Whether it is as good as new, and so need not be remembered. */
  isFull(now: number): boolean {
    this.#refill(now);
    return this.#left === this.#capacity;
  }

  #refill(now: number): void {
    const earned = Math.max(0, now - this.#countedAt) * this.#perMillisecond;
    this.#left = Math.min(this.#capacity, this.#left + earned);
    this.#countedAt = now;
  }
}
