// The curve that a moving load follows along a cable. With c the chord and s the sag,
//
//   point(t) = from + c·t − 4s·t(1 − t)·up
//   slope(t) = c + 4s·(2t − 1)·up
//
// How deep it sags, and where a load stops, are for each kind of load to say.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";

/**
 * A parabola between two anchors. It reads no particles, so every peer has the same one. A *place*
 * on it is 0 at `from` and 1 at `to`. Beyond those it runs straight on.
 */
export class CableCurve {
  readonly #from: Vec3;
  readonly #chord: Vec3;
  readonly #sag: number;

  /** `sag` is how far the middle is below the straight line, in metres. */
  constructor(from: Vec3, to: Vec3, sag: number) {
    this.#from = from;
    this.#chord = vec.subtract(to, from);
    this.#sag = sag;
  }

  /** Where a place is. */
  pointAt(place: number): Vec3 {
    const within = clamp(place, 0, 1);
    const point = vec.addScaled(this.#from, this.#chord, within);
    point.y -= 4 * this.#sag * within * (1 - within);
    return vec.addScaled(point, this.slopeAt(within), place - within);
  }

  /** The derivative of `pointAt`: along the cable toward `to`, in metres for each unit of place. */
  slopeAt(place: number): Vec3 {
    return vec.addScaled(this.#chord, vec.UP, 4 * this.#sag * (2 * clamp(place, 0, 1) - 1));
  }
}
