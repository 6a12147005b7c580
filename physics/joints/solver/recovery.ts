// How fast a joint is asked to close an error e: at e / 2h, which halves it in each substep.
//
// The engine's contacts are not among the rows, so an error is also how a joint bears them. A wheel
// under a heavy cart is sent into the ground at that speed, the engine stops it, and the reaction
// holds the cart up. But the whole speed for a sudden error would fling things, and one that a blow
// has left would give the blow back. So the speed rises only while the error fails to close gently,
// and is dropped once that closes fast.

export class Recovery {
  /** In m/s or rad/s. */
  #speed = 0;
  #error = 0;
  #seconds = 0;
  #nextSpeed = 0;
  #nextError = 0;

  /** `mostError` is the most that it pulls for. */
  constructor(private readonly mostError: number) {}

  /** The speed to ask for. `gentle` is the one at which a large error should close. */
  speedFor(error: number, gentle: number, seconds: number): number {
    const closing = this.#seconds > 0 ? (this.#error - error) / this.#seconds : 0;
    // The same force is less speed in a shorter substep.
    const held = this.#seconds > 0 ? this.#speed * seconds / this.#seconds : 0;
    const wanted = closing > 2 * gentle ? gentle : Math.max(gentle, held + gentle - closing);

    this.#nextError = error;
    return this.#nextSpeed = Math.min(wanted, Math.min(error, this.mostError) / (2 * seconds));
  }

  /** Once the substep's answer is final. */
  commit(seconds: number): void {
    this.#speed = this.#nextSpeed;
    this.#error = this.#nextError;
    this.#seconds = seconds;
  }
}

/** For shifts, in metres and m/s, and for turns, in radians and rad/s. */
export function recoveryOf(isTurn: boolean): { mostError: number; gentle: number } {
  return isTurn ? TURNS : SHIFTS;
}

const SHIFTS = { mostError: 0.1, gentle: 0.5 }, TURNS = { mostError: 0.3, gentle: 2 };
