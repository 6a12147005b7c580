// What a joint does not leave free:
//
//   C = 0      Ċ = −share · C, with any λ
//
// All of a joint's locked shifts have one share, and so do its locked turns. An error then closes in
// a straight line, and two joints that hold the same thing ask the same of it.

import type { Coordinate } from "./coordinates.ts";
import { Part, type PartStep } from "./part.ts";
import { Recovery, recoveryOf } from "./recovery.ts";

/** Some shifts, or some turns, that are held at zero. */
export class Locks {
  readonly parts: readonly Part[];
  /** In metres or radians. */
  error = 0;
  /** Per second. */
  share = 0;

  readonly #gentle: number;
  readonly #recovery: Recovery;

  constructor(coordinates: readonly Coordinate[], isTurn: boolean) {
    const { gentle, mostError } = recoveryOf(isTurn);
    this.#gentle = gentle;
    this.#recovery = new Recovery(mostError);
    this.parts = coordinates.map((coordinate) => new Lock(coordinate, this));
  }

  /** Before its parts are formed. */
  measure(seconds: number): void {
    let squared = 0, growth = 0;
    for (const { coordinate: { value }, rate } of this.parts) {
      squared += value * value;
      growth += value * rate;
    }
    const error = this.error = Math.sqrt(squared);
    const speed = this.#recovery.speedFor(error, growth / (error || 1), this.#gentle, seconds);
    this.share = speed / (error || 1);
  }

  commit(): void {
    this.#recovery.commit();
  }
}

class Lock extends Part {
  constructor(coordinate: Coordinate, private readonly locks: Locks) {
    super(coordinate);
  }

  form(step: PartStep): void {
    const { row, rate } = this;
    row.least = -Infinity;
    row.most = Infinity;
    row.softness = this.softnessFor(step);
    row.demand = -this.locks.share * this.coordinate.value - rate;
  }
}
