// How fast a joint is asked to close an error e: at e / 2h, which halves it in each substep.
//
// The engine's contacts are not among the rows, so an error is also how a joint bears them. A wheel
// under a heavy cart is sent into the ground at that speed, the engine stops it, and the reaction
// holds the cart up. But the whole speed for a sudden error would fling things, and one that a blow
// has left would give the blow back. So the speed rises only while the error fails to close gently,
// and is dropped as that begins to close.

import { clamp } from "../../../common/mod.ts";

export class Recovery {
  /** In m/s² or rad/s²: the last substep's speed, over its length. It stands for a force. */
  #effort = 0;
  #nextEffort = 0;

  /** `mostError` is the most that it pulls for. */
  constructor(private readonly mostError: number) {}

  /**
   * The speed to ask for. `opening` is how fast the error now grows, and `gentle` how fast a large
   * one should close.
   */
  speedFor(error: number, opening: number, gentle: number, seconds: number): number {
    const held = this.#effort * seconds * clamp(1 + opening / (gentle || 1), 0, 1);
    const wanted = Math.max(gentle, held + gentle + opening / 2);
    const speed = Math.min(wanted, Math.min(error, this.mostError) / (2 * seconds));
    this.#nextEffort = speed / seconds;
    return speed;
  }

  /** Once the substep's answer is final. */
  commit(): void {
    this.#effort = this.#nextEffort;
  }
}

/** For shifts, in metres and m/s, and for turns, in radians and rad/s. */
export function recoveryOf(isTurn: boolean): { mostError: number; gentle: number } {
  return isTurn ? TURNS : SHIFTS;
}

const SHIFTS = { mostError: 0.1, gentle: 0.5 }, TURNS = { mostError: 0.3, gentle: 2 };
