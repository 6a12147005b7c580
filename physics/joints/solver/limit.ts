// A stop at each end of a range. The row is for whichever is nearer:
//
//   C − min ≥ 0      Ċ ≥ −(C − min) / h,  λ ≥ 0
//   max − C ≥ 0      Ċ ≤ (max − C) / h,   λ ≤ 0
//
// So a body may use up just the room that is left, and stops on the limit without a bounce.

import type { Coordinate } from "./coordinates.ts";
import { Part, type PartStep, SHORT_ARM } from "./part.ts";
import { Recovery, recoveryOf } from "./recovery.ts";

/** Per second. A stop only pushes, so a body that it puts back coasts on at the speed it was given. */
const RETURN_RATE = 10;

export class Limit extends Part {
  min = -Infinity;
  max = Infinity;
  /** In metres or radians: how far beyond a stop it is. */
  error = 0;

  readonly #recovery: Recovery;

  constructor(coordinate: Coordinate) {
    super(coordinate);
    this.#recovery = new Recovery(recoveryOf(coordinate.isTurn).mostError);
  }

  form(step: PartStep): void {
    const { seconds } = step;
    const { row, rate, min, max, coordinate: { value, isTurn } } = this;
    const inward = value - min < max - value ? 1 : -1, room = Math.min(value - min, max - value);
    const error = this.error = Math.max(0, -room);
    const gentle = Math.min(recoveryOf(isTurn).gentle, RETURN_RATE * error);
    const speed = this.#recovery.speedFor(error, -inward * rate, gentle, seconds) -
      Math.max(0, room) / seconds;

    row.least = inward < 0 || min === max ? -Infinity : 0;
    row.most = inward > 0 || min === max ? Infinity : 0;
    row.softness = this.softnessFor(step, isTurn ? error : error / SHORT_ARM);
    row.demand = inward * speed - rate;
  }

  override commit(seconds: number): void {
    super.commit(seconds);
    this.#recovery.commit();
  }
}
